"""One scene, every display: NumPy arrays on monitors, stereo screens and light-field panels.

>>> scene = epipole.Scene()
>>> scene.points("cloud", numpy.random.normal(size=(5000, 3)))
>>> scene.render("cloud_qs8x6a0.75.png", display="lkg-portrait")
"""

from ._core import Error, displays
from ._core import version as __version__
from ._jobs import Picture, advise, render
from ._scene import Scene

__all__ = ["Error", "Picture", "Scene", "__version__", "advise", "displays", "render"]
