"""The keywords of render(), advise() and load(). scripts/write-options makes this file."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TypedDict

from numpy.typing import ArrayLike


class InputOptions(TypedDict, total=False):
    up: str | int | None
    hdri: str | PathLike[str] | None
    hdri_rotation: float | str | None
    color: ArrayLike | None
    colour: ArrayLike | None
    metallic: float | str | None
    roughness: float | str | None
    crease_angle: float | str | None
    variant: str | int | None
    camera_index: str | int | None
    animation: str | int | None
    time: float | str | None
    columns: Sequence[str | int] | Mapping[str, float] | str | None
    color_by: str | int | None
    colour_by: str | int | None
    colormap: str | int | None
    colour_map: str | int | None
    color_range: ArrayLike | None
    colour_range: ArrayLike | None
    categories: Sequence[str | int] | Mapping[str, float] | str | None
    point_radius: float | str | None
    log: Sequence[str | int] | Mapping[str, float] | str | None
    plot_shape: str | int | None
    label_by: str | int | None
    molecule_style: str | int | None
    assembly: str | int | None
    transfer: str | PathLike[str] | None
    volume_mode: str | int | None
    iso_value: float | str | None
    window_level: ArrayLike | None
    crop: ArrayLike | None
    clip: ArrayLike | None
    spacing: ArrayLike | None
    series: int | str | None


class PictureOptions(InputOptions, total=False):
    display: str | PathLike[str] | None
    size: Sequence[int] | str | None
    grid: Sequence[int] | str | None
    region: ArrayLike | None
    separate_views: bool | None
    set: Mapping[str, object] | str | None
    layout: str | int | None
    equal_size: bool | None
    names: bool | None
    axes: bool | None
    legend: bool | None
    scale_bar: bool | None
    caption: str | int | None
    label: str | int | None
    axis_titles: Sequence[str | int] | Mapping[str, float] | str | None
    legend_title: str | int | None
    unit: str | int | None
    font_size: float | str | None
    as_: str | int | None
    depth_map: str | PathLike[str] | None
    invert_depth: bool | None
    focal_length: float | str | None
    depth_scale: float | str | None
    cues: Sequence[str | int] | Mapping[str, float] | str | None
    task: Sequence[str | int] | Mapping[str, float] | str | None
    fps: float | str | None
    rules: str | PathLike[str] | None
    method_table: str | PathLike[str] | None
    distances: ArrayLike | None
    seed: int | str | None
    camera_azimuth_angle: float | str | None
    camera_elevation_angle: float | str | None
    camera_zoom_factor: float | str | None
    camera_view_angle: float | str | None
    camera_position: ArrayLike | None
    camera_focal_point: ArrayLike | None
    camera_view_up: ArrayLike | None
    camera_orthographic: bool | None
    frame_outliers: bool | None
    focus: float | str | None
    depth: float | str | None
    aa: int | str | None
    background: ArrayLike | None
    hdri_skybox: bool | None
    blur_background: bool | None
    lighting: str | int | None
    exposure: float | str | None
    light_intensity: float | str | None
    tone_mapping: bool | None
    renderer: str | int | None
    double_frustum: bool | None
    threads: int | str | None
    lod: bool | None
    culling: bool | None
    reuse: bool | None
    sharing: bool | None
    key: str | PathLike[str] | None
    host_key: str | PathLike[str] | None
    timeout: float | str | None


class RenderOptions(PictureOptions, total=False):
    frames: int | str | None
    turntable: bool | None
    frame_rate: float | str | None
    figure_size: ArrayLike | None
    dpi: float | str | None
    loop: bool | None
    resume: bool | None
    force: bool | None
    shard: str | int | None


class AdviceOptions(PictureOptions, total=False):
    output: str | PathLike[str] | None
    frames: int | str | None
    turntable: bool | None
    interactive: bool | None
