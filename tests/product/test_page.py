"""Opens a hologram's page in Chromium, and moves it as a user would."""

import base64
import io
import json
import os
import pathlib
import subprocess
import time

import pytest
from PIL import Image


class Browser:
    """Speaks Chromium's DevTools protocol over a pair of pipes."""

    def __init__(self):
        words = "chromium --headless --disable-gpu --no-first-run --disable-background-networking"
        words += " --disable-component-update --disable-sync --remote-debugging-pipe"
        words += " --user-data-dir=profile" + (" --no-sandbox" if os.geteuid() == 0 else "")
        self.process = subprocess.Popen(
            ["sh", "-c", f"exec {words} 3<&0 4>&1 >/dev/null 2>&1 </dev/null"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0,
        )
        self.unread, self.events, self.count, self.session = b"", [], 0, {}
        target = self.ask("Target.createTarget", url="about:blank")
        self.session = self.ask("Target.attachToTarget", flatten=True, **target)
        for domain in ("Network", "Runtime", "Log", "Page"):
            self.ask(domain + ".enable")

    def ask(self, method, **params):
        self.count += 1
        message = {"id": self.count, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        while True:
            while b"\0" not in self.unread:
                more = self.process.stdout.read(1 << 20)
                assert more, "Chromium has ended"
                self.unread += more
            text, self.unread = self.unread.split(b"\0", 1)
            answer = json.loads(text)
            if answer.get("id") == self.count:
                return answer["result"]
            self.events.append(answer)

    def value(self, script):
        return self.ask("Runtime.evaluate", expression=script)["result"].get("value")

    def wait_until(self, script):
        end = time.monotonic() + 60
        while not self.value(script):
            assert time.monotonic() < end, script
            time.sleep(0.05)

    def open(self, name, width, height):
        self.ask("Emulation.setDeviceMetricsOverride", width=width, height=height,
                 deviceScaleFactor=1, mobile=width < height)
        self.ask("Page.navigate", url=pathlib.Path(name).resolve().as_uri())
        self.wait_until("document.body && document.body.className === 'live'")

    def box(self):
        script = "JSON.stringify(document.querySelector('canvas').getBoundingClientRect())"
        return json.loads(self.value(script))

    def sees_view(self, number):
        """The views of the test's quilt are told apart by their red."""
        self.wait_until(f"document.querySelector('canvas').ariaValueNow === '{number}.00'")
        shot = Image.open(io.BytesIO(base64.b64decode(self.ask("Page.captureScreenshot")["data"])))
        box = self.box()
        red = shot.getpixel((box["x"] + box["width"] // 2, box["y"] + box["height"] // 2))[0]
        return abs(red - 30 * number) < 5


@pytest.fixture
def browser():
    own = Browser()
    yield own
    own.process.kill()
    own.process.wait()
    assert [event for event in own.events
            if event["method"] in ("Runtime.exceptionThrown", "Log.entryAdded")] == []
    requests = [event["params"]["request"]["url"] for event in own.events
                if event["method"] == "Network.requestWillBeSent"]
    assert len([url for url in requests if not url.startswith("data:")]) == 1


NAME = "<img src=x onerror=alert(1)> & \"so\""


@pytest.fixture
def page(epipole):
    quilt = Image.new("RGB", (9 * 60, 80))
    for view in range(9):
        quilt.paste((30 * view, 90, 40), (60 * view, 0, 60 * view + 60, 80))
    quilt.save(NAME + "_qs9x1a0.75.png")
    assert epipole("repack", NAME + "_qs9x1a0.75.png", "-o", "page.html").returncode == 0
    return "page.html"


def test_on_a_desktop_the_view_follows_the_pointer_and_the_keys(page, browser):
    browser.open(page, 1280, 800)
    assert browser.value("document.querySelector('h1').textContent") == NAME
    box = browser.box()
    assert box["height"] > 700 and box["bottom"] <= 800
    assert box["width"] / box["height"] == pytest.approx(0.75, abs=0.01)
    for view in (0, 6, 8):
        x = box["x"] + box["width"] * view / 8
        browser.ask("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=300)
        assert browser.sees_view(view)
    browser.value("window.steps = []; new MutationObserver(all => steps.push(all[0].target"
                  ".ariaValueNow)).observe(document.querySelector('canvas'), {attributes: true})")
    browser.ask("Input.dispatchKeyEvent", type="keyDown", key="ArrowLeft")
    assert browser.sees_view(7)
    assert browser.value("steps.some(step => step > 7.05 && step < 7.95)")


def test_on_a_phone_it_follows_a_finger_and_the_tilt(page, browser):
    browser.ask("Emulation.setTouchEmulationEnabled", enabled=True)
    browser.open(page, 390, 844)
    assert browser.box()["width"] == 390
    assert browser.value("document.documentElement.scrollWidth") == 390
    browser.ask("Input.dispatchTouchEvent", type="touchStart", touchPoints=[{"x": 300, "y": 400}])
    browser.ask("Input.dispatchTouchEvent", type="touchMove", touchPoints=[{"x": 98, "y": 400}])
    assert browser.sees_view(2)
    browser.ask("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
    # With its right side turned away, the screen is seen from the left.
    for gamma, view in ((5, 4), (14, 2), (-13, 8)):
        browser.value("dispatchEvent(new DeviceOrientationEvent('deviceorientation', "
                      f"{{alpha: 0, beta: 40, gamma: {gamma}}}))")
        assert browser.sees_view(view)


def test_a_default_page_of_noise_is_small_and_can_be_made_again(epipole):
    picture = Image.frombytes("RGB", (1600, 800), os.urandom(3 * 1600 * 800))
    picture.paste(Image.linear_gradient("L").resize((800, 800)), (800, 0))
    picture.save("noise_rgbd.png")
    for _ in range(2):
        assert "noise.html" in epipole("render", "noise_rgbd.png", "-o", ".html").stderr
    assert os.path.getsize("noise.html") < 10_000_000
    assert pathlib.Path("noise.html").read_text().count("data:image/jpeg") == 41
    assert "still" in epipole("render", "demo:shapes", "--turntable", "-o", "a.html").stderr
    assert "row of many views" in epipole("render", "demo:shapes", "--display", "hogel",
                                          "-o", "a.html").stderr
