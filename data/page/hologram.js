// Shows the views of a hologram in a canvas, and turns it with the pointer, a finger, the arrow
// keys or the phone's tilt. The page holds the views as images, from left to right.
(function () {
  "use strict";

  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const views = Array.from(document.querySelectorAll("img"));
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  // The phone is turned through this many degrees from the first view to the last.
  const tiltDegrees = 36;

  // These run from 0 at the left view to 1 at the right one.
  let shown = 0.5;
  let wanted = 0.5;
  let sways = !calm;
  let isDue = false;
  let isHeld = false;
  let lastTime = 0;
  /** @type {number | null} */
  let level = null;

  /** @param {number} value @param {number} low @param {number} high @returns {number} */
  function clamp(value, low, high) {
    return Math.min(Math.max(value, low), high);
  }

  /** @param {number} time @returns {void} */
  function draw(time) {
    if (sways) wanted = 0.5 + 0.3 * Math.sin(time / 900);
    shown += (wanted - shown) * (1 - Math.exp(-clamp(time - lastTime, 0, 50) / 60));
    lastTime = time;
    const last = views.length - 1;
    const isThere = !sways && Math.abs(wanted - shown) < 0.002;
    // At rest it shows one view, which is sharper than a mix of two.
    const place = isThere ? Math.round(wanted * last) : shown * last;
    const first = Math.min(Math.floor(place), last - 1);
    context.globalAlpha = 1;
    context.drawImage(views[first], 0, 0, canvas.width, canvas.height);
    context.globalAlpha = place - first;
    context.drawImage(views[first + 1], 0, 0, canvas.width, canvas.height);
    canvas.setAttribute("aria-valuenow", place.toFixed(2));
    isDue = !isThere;
    if (isDue) requestAnimationFrame(draw);
  }

  /** @param {number} part @returns {void} */
  function turnTo(part) {
    sways = false;
    wanted = clamp(part, 0, 1);
    if (!isDue) requestAnimationFrame(draw);
    isDue = true;
  }

  /** @param {PointerEvent} event @returns {void} */
  function follow(event) {
    const box = canvas.getBoundingClientRect();
    isHeld = event.buttons !== 0;
    turnTo((event.clientX - box.left) / box.width);
  }

  /** @param {DeviceOrientationEvent} event @returns {void} */
  function tilt(event) {
    if (event.beta === null || event.gamma === null || isHeld) return;
    // This is how far the screen's right side has gone down, whichever way up the phone is.
    const turn = (screen.orientation ? screen.orientation.angle : 0) * Math.PI / 180;
    const angle = event.gamma * Math.cos(turn) + event.beta * Math.sin(turn);
    // The middle view follows the phone once that is turned past the outer ones.
    level = clamp(level === null ? angle : level, angle - tiltDegrees / 2, angle + tiltDegrees / 2);
    turnTo(0.5 - (angle - level) / tiltDegrees);
  }

  /** @returns {void} */
  function askForTilt() {
    // Safari gives the tilt only after a tap, and with the user's consent.
    const events = /** @type {any} */ (window).DeviceOrientationEvent;
    if (events && events.requestPermission) events.requestPermission().catch(function () {});
  }

  /** @returns {void} */
  function start() {
    addEventListener("pointermove", follow);
    addEventListener("pointerdown", follow);
    addEventListener("pointerup", function () { isHeld = false; });
    addEventListener("click", askForTilt, {once: true});
    addEventListener("deviceorientation", tilt);
    addEventListener("keydown", function (event) {
      if (event.key === "ArrowLeft") turnTo(wanted - 0.1);
      if (event.key === "ArrowRight") turnTo(wanted + 0.1);
    });
    document.body.className = "live";
    isDue = true;
    requestAnimationFrame(draw);
  }

  addEventListener("load", start);
})();
