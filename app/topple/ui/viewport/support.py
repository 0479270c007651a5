"""Finds out what OpenGL is available, without loading the libraries that draw with it."""

from functools import cache
from typing import Literal

from PySide6.QtGui import QGuiApplication, QOffscreenSurface, QOpenGLContext, QSurfaceFormat

OpenGLSupport = Literal["none", "software", "hardware"]
_VERSION = (3, 3)
_GL_RENDERER = 0x1F01
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


def request_opengl() -> None:
    """Ask Qt for an OpenGL 3.3 core profile. Call this before making the application, as macOS ignores it later."""
    wanted = QSurfaceFormat()
    wanted.setVersion(*_VERSION)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    wanted.setDepthBufferSize(24)
    QSurfaceFormat.setDefaultFormat(wanted)


@cache
def opengl_support() -> OpenGLSupport:
    """Return whether OpenGL 3.3 is drawn by "hardware" or by "software", or "none" if it is not available."""
    if QGuiApplication.platformName() in ("offscreen", "minimal"):
        return "none"
    context, surface = QOpenGLContext(), QOffscreenSurface()
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        return "none"
    renderer = str(context.functions().glGetString(_GL_RENDERER)).lower()
    context.doneCurrent()
    if context.isOpenGLES() or (context.format().majorVersion(), context.format().minorVersion()) < _VERSION:
        return "none"
    return "software" if any(name in renderer for name in _SOFTWARE_RENDERERS) else "hardware"
