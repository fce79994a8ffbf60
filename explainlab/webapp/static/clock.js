// Times one step, from the frame that first shows it to the input event that answers it.

export class Clock {
  // `signal` ends the step, answered or not. Make the clock in a task, not in a frame callback.
  constructor(signal) {
    this.onset = null;
    this.hiddenMs = 0;
    this.hiddenSince = document.hidden ? performance.now() : null;
    this.smallest = { width: innerWidth, height: innerHeight };
    document.addEventListener("visibilitychange", () => this.track(), { signal });
    addEventListener("resize", () => this.track(), { signal });
    // The first callback runs before the change is painted. It reaches the screen as the next frame starts.
    this.shown = new Promise((resolve) => {
      requestAnimationFrame(() => {
        this.onset = performance.now();
        requestAnimationFrame((frame) => resolve((this.onset = Math.max(frame, this.onset))));
      });
    });
  }

  track() {
    const now = performance.now();
    if (this.hiddenSince !== null) this.hiddenMs += Math.max(now - this.hiddenSince, 0.1);
    this.hiddenSince = document.hidden ? now : null;
    this.smallest.width = Math.min(this.smallest.width, innerWidth);
    this.smallest.height = Math.min(this.smallest.height, innerHeight);
  }

  // Input from before the step could be seen is not an answer to it.
  saw(event) {
    return this.onset !== null && event.timeStamp > this.onset;
  }

  since(at) {
    return Math.max(0, Math.round((at - (this.onset ?? at)) * 10) / 10);
  }

  stop(at) {
    this.track();
    return {
      rt_ms: Math.max(0.1, this.since(at)),
      hidden_ms: Math.round(this.hiddenMs * 10) / 10,
      ...this.smallest,
    };
  }
}

// Resolves just after the last frame of `ms`, so that the next frame can show what follows.
export async function hold(ms) {
  const frame = () => new Promise(requestAnimationFrame);
  const first = await frame();
  for (let [before, now] = [first, first]; now + 1.5 * (now - before) < first + ms; ) {
    [before, now] = [now, await frame()];
  }
  await new Promise((resolve) => setTimeout(resolve));
}
