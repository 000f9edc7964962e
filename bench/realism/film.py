"""Runs in Blender. Films the printed sheets in a known light with Cycles, as check.py asks."""

import json
import math
import sys
from typing import Any

import bpy  # type: ignore[import]
from mathutils import Vector  # type: ignore[import]

job = json.loads(sys.argv[-1])
scene = bpy.context.scene


def paint(thing: Any, colour: tuple[float, ...], roughness: float = 1, shine: float = 0) -> Any:
    material = bpy.data.materials.new("paint")
    material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*colour, 1)
    inputs["Roughness"].default_value = roughness
    inputs["Specular IOR Level" if bpy.app.version[0] > 3 else "Specular"].default_value = shine
    thing.data.materials.append(material)
    return material.node_tree


def paint_between(
    thing: Any, source: str, dark: tuple[float, ...], light: tuple[float, ...]
) -> Any:
    tree = paint(thing, light)
    pattern, ramp = tree.nodes.new(source), tree.nodes.new("ShaderNodeValToRGB")
    ramp.color_ramp.elements[0].color = (*dark, 1)
    ramp.color_ramp.elements[1].color = (*light, 1)
    tree.links.new(pattern.outputs["Color"], ramp.inputs[0])
    tree.links.new(ramp.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return pattern


def lay_sheet(picture: str, origin: Vector, foot: float, degrees: float) -> None:
    """`origin` is the print's middle, which lies half of `foot` above the page's."""
    turn = math.radians(degrees)
    middle = origin + Vector((math.sin(turn), -math.cos(turn), 0)) * foot / 2
    bpy.ops.mesh.primitive_plane_add(size=1, location=middle, rotation=(0, 0, turn))
    bpy.context.object.scale = (0.21, 0.297, 1)
    texture = paint_between(bpy.context.object, "ShaderNodeTexImage", (0.04,) * 3, (0.82,) * 3)
    texture.image = bpy.data.images.load(picture)


def add_post(origin: Vector, degrees: float) -> None:
    place, turn = origin + Vector((0, 0, 0.012)), math.radians(degrees + 45)
    bpy.ops.mesh.primitive_cylinder_add(
        vertices=4, radius=0.007 * math.sqrt(2), depth=0.024, end_fill_type="NOTHING",
        location=place, rotation=(0, 0, turn),
    )
    paint(bpy.context.object, (0.04,) * 3)


def add_hand() -> Any:
    parts = [((0.0, 0.0, 0.0), (0.045, 0.04, 0.014)), ((0.24, 0, 0.01), (0.24, 0.027, 0.022))]
    parts += [((-0.06, 0.021 * i - 0.03, 0), (0.05, 0.009, 0.009)) for i in range(4)]
    made = []
    for place, size in parts:
        bpy.ops.mesh.primitive_uv_sphere_add(radius=1, location=place)
        bpy.context.object.scale = size
        made.append(bpy.context.object)
    for part in made:
        part.select_set(True)
    bpy.context.view_layer.objects.active = made[0]
    bpy.ops.object.join()
    bpy.ops.object.shade_smooth()
    paint(made[0], tuple(job["skin"]), 0.6, 0.3)
    return made[0]


def add_model() -> Any:
    bpy.ops.mesh.primitive_monkey_add(size=0.11, rotation=(0, 0, 0.4))
    model = bpy.context.object
    bpy.ops.object.modifier_apply(modifier=model.modifiers.new("smooth", "SUBSURF").name)
    bpy.ops.object.transform_apply()
    bpy.ops.object.shade_smooth()
    # Epipole stands a model on the middle of its bounds.
    low, high = Vector(model.bound_box[0]), Vector(model.bound_box[6])
    model.location = (-(low.x + high.x) / 2, -(low.y + high.y) / 2, -low.z)
    paint(model, tuple(job["colour"]), 0.5, 0.5)
    bpy.ops.wm.obj_export(
        filepath=job["folder"] + "/model.obj", export_selected_objects=True, export_materials=False
    )
    return model


def add_light() -> None:
    towards = Vector(job["towards"])
    is_sun = job["distance"] is None
    place = towards * (job["distance"] or 1)
    bpy.ops.object.light_add(type="SUN" if is_sun else "POINT", location=place)
    lamp = bpy.context.object
    lamp.rotation_euler = towards.to_track_quat("Z", "Y").to_euler()
    lamp.data.color = job["lamp_colour"]
    irradiance = 0.5 * math.pi / towards.z
    if is_sun:
        lamp.data.energy, lamp.data.angle = irradiance, 2 * math.radians(job["radius"])
    else:
        lamp.data.energy = irradiance * 4 * math.pi * job["distance"] ** 2
        lamp.data.shadow_soft_size = job["distance"] * math.tan(math.radians(job["radius"]))
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (*job["sky"], 1)


def shoot(name: str, samples: int) -> None:
    scene.cycles.samples, scene.render.filepath = samples, f"{job['folder']}/{name}.png"
    bpy.ops.render.render(write_still=True)


bpy.ops.object.select_all(action="SELECT")
bpy.ops.object.delete()
scene.render.engine, scene.view_settings.view_transform = "CYCLES", "Standard"
scene.render.resolution_x, scene.render.resolution_y = 960, 540
scene.cycles.use_denoising, scene.cycles.max_bounces = False, 3
scene.render.use_persistent_data, scene.render.image_settings.compression = True, 0
bpy.ops.mesh.primitive_plane_add(size=6, location=(0, 0, -0.0004))
grain = paint_between(bpy.context.object, "ShaderNodeTexNoise", (0.1, 0.05, 0.02), (0.5, 0.3, 0.15))
grain.inputs["Scale"].default_value = 160
lay_sheet(job["folder"] + "/board.png", Vector((0, 0, -0.0001)), 0.014, 0)
card = Vector((-0.225, 0.02, -0.0002))
lay_sheet(job["folder"] + "/card.png", card, 0.08, -6)
add_post(card, -6)
hand, model = add_hand(), add_model()
add_light()
bpy.ops.object.camera_add()
scene.camera = bpy.context.object
scene.camera.data.angle, scene.camera.data.clip_start = math.radians(62), 0.01


def pose(frame: int) -> None:
    part = frame / (job["frames"] - 1)
    round_it, above = math.radians(job["swing"] * (part - 0.5)), math.radians(47)
    back = Vector((math.sin(round_it), -math.cos(round_it), math.tan(above))).normalized()
    scene.camera.location = Vector((-0.07, 0, 0.02)) + back * 0.58
    scene.camera.rotation_euler = back.to_track_quat("Z", "Y").to_euler()
    # The hand is over the sheet for the middle half of the clip.
    hand.location = (0.5 - 0.55 * max(math.sin(math.pi * (1.7 * part - 0.35)), 0), -0.11, 0.17)
    hand.rotation_euler.z = -0.25
    scene.cycles.seed = frame


for number in job["true_frames"]:
    pose(number)
    shoot(f"true_{number:02}", 24)
model.hide_render = True
for number in range(job["frames"]):
    pose(number)
    shoot(f"empty_{number:02}", 6)
scene.render.film_transparent, scene.cycles.max_bounces = True, 0
for other in scene.objects:
    other.hide_render = other != hand
for number in range(job["frames"]):
    pose(number)
    shoot(f"hand_{number:02}", 1)
