// Plays a race that figures/race.py has described. It needs no server and no library.

const SKETCH_WIDTH = 1000;
const SKETCH_MARGIN = 30;
const RACE_MS = 6000;
const HOLD_MS = 600; // on the first frame, so that the eye can take in where both start
const NEWS_MS = 1300;
const LOW_GROUND = [28, 22, 64];
const HIGH_GROUND = [200, 216, 190];

const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
const wholeNumber = (value) => Math.round(value).toLocaleString("en");

/** A new last child of `parent`. Text is only ever set as text. */
function add(parent, tag, attributes = {}, text = "") {
  const drawn = tag === "svg" || parent instanceof SVGElement;
  const child = drawn
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  child.textContent = text;
  return parent.appendChild(child);
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** The place of the last of the rising `numbers` that is at most `limit`, or else 0. */
const lastUpTo = (numbers, limit) => Math.max(numbers.findLastIndex((n) => n <= limit), 0);

function shadesImage(rows) {
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [rows[0].length, rows.length];
  const image = new ImageData(canvas.width, canvas.height);
  [...rows.join("")].forEach((digit, pixel) => {
    const colour = LOW_GROUND.map((low, at) => low + ((HIGH_GROUND[at] - low) * digit) / 9);
    image.data.set([...colour, 255], 4 * pixel);
  });
  canvas.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
  return canvas.toDataURL();
}

/** Adds a layer of a sketch to `svg`, and returns the function that draws one of its frames. */
function addLayer(svg, { kind, colour, size, opacity }, height) {
  if (kind === "shades") {
    const image = add(svg, "image", { width: SKETCH_WIDTH, height, preserveAspectRatio: "none" });
    return (rows) => image.setAttribute("href", shadesImage(rows));
  }
  const marks = add(svg, kind === "text" ? "g" : "path", { class: kind });
  const filled = kind === "text" || kind === "area";
  marks.style[filled ? "fill" : "stroke"] = colour;
  marks.style[filled ? "fillOpacity" : "strokeOpacity"] = opacity;
  marks.style[kind === "text" ? "fontSize" : "strokeWidth"] = `${size}px`;
  if (kind !== "text") return (outline) => marks.setAttribute("d", outline);
  return (labels) => {
    marks.replaceChildren();
    for (const [x, y, text] of labels) add(marks, "text", { x, y }, text);
  };
}

/** A sketch on the page, which shows one frame at a time. */
class Picture {
  constructor(parent, { height, layers }, label) {
    const box = [0, 0, SKETCH_WIDTH, height].map((n, at) => n + SKETCH_MARGIN * (at < 2 ? -1 : 2));
    const attributes = { class: "picture", viewBox: box.join(" "), role: "img" };
    this.svg = add(parent, "svg", { ...attributes, "aria-label": label });
    this.layers = layers.map((layer) => [layer.frames, addLayer(this.svg, layer, height)]);
    this.show(0);
  }

  show(frame) {
    if (frame === this.frame) return;
    for (const [frames, draw] of this.layers) {
      if (frames.length > 1) draw(frames[frame]);
      else if (this.frame === undefined) draw(frames[0]);
    }
    this.frame = frame;
  }
}

/** One method's name, score and best solution so far. */
class LaneView {
  constructor(parent, race, place) {
    this.lane = race.lanes[place];
    this.won = race.winner === place;
    this.root = add(parent, "div", { class: "lane" });
    this.root.style.setProperty("--method", this.lane.colour);
    const head = add(this.root, "div", { class: "head" });
    const name = add(head, "div", { class: "name" });
    add(name, "span", { class: `key ${lineStyle(race, place)}` });
    add(name, "strong", {}, this.lane.label);
    add(name, "small", {}, this.lane.remembers ? "with memory" : "no memory");
    this.score = add(head, "div", { class: "score" });
    this.picture = new Picture(this.root, race.sketch, `${this.lane.label}’s best solution so far`);
    this.news = add(this.root, "div", { class: "news" });
  }

  /** `isRecent` says whether something that happened after so many tries is still news. */
  show(tries, finished, isRecent) {
    const step = lastUpTo(this.lane.tries, tries);
    this.picture.show(this.lane.frames[step]);
    setText(this.score, this.lane.texts[step]);
    const recent = this.lane.arrivals.filter((one) => one.tries <= tries && isRecent(one.tries));
    const leader = recent.findLast((one) => one.leader)?.leader;
    let [news, kind] = ["", ""];
    if (finished) [news, kind] = this.won ? ["★ Winner", "won"] : ["", ""];
    else if (leader) [news, kind] = [`◆ Remembered from ${leader}`, "leads"];
    else if (recent.length) news = "◇ Trying remembered solutions";
    setText(this.news, news);
    if (this.root.dataset.news !== kind) this.root.dataset.news = kind;
  }
}

const lineStyle = (race, place) => (place < race.lanes.length - 1 ? "dashed" : "solid");

/** Draws every lane's whole curve, with its arrivals. Returns the function that uncovers it. */
function addCurves(parent, race) {
  const steps = race.lanes
    .flatMap((lane) => lane.values.map((value, step) => ({ value, text: lane.texts[step] })))
    .filter(({ value }) => value !== null)
    .sort((one, other) => one.value - other.value);
  const [low, high] = [steps[0], steps.at(-1)];
  const x = (tries) => (100 * tries) / race.tries;
  const y = (value) => (100 * (high.value - value)) / (high.value - low.value || 1);
  const axis = add(parent, "div", { class: "axis" });
  for (const end of [high, low]) add(axis, "span", {}, end?.text ?? "");
  const plot = add(parent, "div", { class: "plot" });
  const better = race.maximise ? "higher" : "lower";
  add(plot, "small", { class: better }, `${race.objective}: ${better} is better`);
  const curves = add(plot, "div", { class: "curves", "aria-hidden": true });
  const marks = [];
  const svg = add(curves, "svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" });
  race.lanes.forEach(({ tries, values, arrivals, colour }, place) => {
    const corners = tries.flatMap((at, step) =>
      values[step] === null ? [] : [[x(at), y(values[step])]],
    );
    if (!corners.length) return;
    const d = `M${corners[0]}${corners.map(([left, top]) => `H${left}V${top}`).join("")}H100`;
    add(svg, "path", { d, class: lineStyle(race, place) }).style.stroke = colour;
    for (const arrival of arrivals) {
      const value = values[lastUpTo(tries, arrival.tries)];
      const mark = add(curves, "i", { class: arrival.leader ? "arrival leads" : "arrival" });
      const top = value === null ? 50 : y(value);
      Object.assign(mark.style, { left: `${x(arrival.tries)}%`, top: `${top}%`, color: colour });
      marks.push([mark, arrival.tries]);
    }
  });
  return (tries) => {
    svg.style.clipPath = `inset(-4px ${100 - x(tries)}% -4px -4px)`;
    for (const [mark, arrived] of marks) mark.toggleAttribute("hidden", arrived > tries);
  };
}

class RacePlayer {
  /** `onProgress(tries, finished)` follows every frame. With `onNext` there is a button for it. */
  constructor(parent, { onProgress, onNext } = {}) {
    this.onProgress = onProgress;
    this.root = add(parent, "div", { class: "race" });
    const top = add(this.root, "div", { class: "top" });
    this.title = add(top, "strong");
    this.goal = add(top, "span", { class: "goal" });
    this.outcome = add(top, "span", { class: "outcome", role: "status" });
    this.stage = add(this.root, "div", { class: "lanes" });
    this.chart = add(this.root, "div", { class: "chart" });
    this.slider = add(this.root, "input", { type: "range", "aria-label": "Tries used" });
    const controls = add(this.root, "div", { class: "controls" });
    this.button = add(controls, "button", { class: "play" });
    if (onNext) add(controls, "button", {}, "Next problem").onclick = onNext;
    this.counter = add(controls, "span", { class: "counter" });
    this.caption = add(this.root, "p", { class: "caption" });
    this.button.onclick = () => (this.playing ? this.pause() : this.play());
    this.slider.oninput = () => {
      const tries = this.slider.valueAsNumber;
      this.pause();
      this.seek(tries);
    };
    // A race that is out of sight waits at its start.
    this.watcher = new IntersectionObserver((changes) => {
      if (!changes.at(-1).isIntersecting) return;
      this.watcher.disconnect();
      this.play();
    });
  }

  show(race) {
    this.pause();
    this.race = race;
    this.start = Math.max(...race.lanes.map((lane) => lane.tries[0]));
    this.stage.replaceChildren();
    this.chart.replaceChildren();
    this.lanes = race.lanes.map((_, place) => new LaneView(this.stage, race, place));
    this.uncover = addCurves(this.chart, race);
    this.slider.max = race.tries;
    this.title.textContent = race.title;
    this.goal.textContent = race.goal;
    this.outcome.textContent = race.outcome;
    const marked = race.lanes.some((lane) => lane.arrivals.length);
    const marks = "◇ marks remembered solutions arriving, and ◆ one that beat all so far.";
    this.caption.textContent = [race.sketch.caption, marked && marks, race.tally]
      .filter(Boolean)
      .join(" ");
    this.seek(prefersStillness() ? race.tries : 0);
    if (!prefersStillness()) this.watcher.observe(this.stage);
  }

  // Most happens early in a search, so the tries go up with the square of the time.
  triesAt(ms) {
    const share = Math.min(Math.max(ms / RACE_MS, 0), 1);
    return Math.round(this.start + (this.race.tries - this.start) * share ** 2);
  }

  timeOf(tries) {
    const share = Math.max(tries - this.start, 0) / (this.race.tries - this.start || 1);
    return RACE_MS * Math.sqrt(share);
  }

  play() {
    this.pause();
    if (this.finished) this.seek(0);
    const from = this.tries > this.start ? this.timeOf(this.tries) : -HOLD_MS;
    const began = performance.now() - from;
    const frame = () => {
      this.seek(this.triesAt(performance.now() - began));
      if (this.finished) this.pause();
      else this.request = requestAnimationFrame(frame);
    };
    this.playing = true;
    frame();
  }

  pause() {
    this.watcher.disconnect();
    cancelAnimationFrame(this.request);
    this.playing = false;
    this.showState();
  }

  seek(wanted) {
    const { race } = this;
    const tries = (this.tries = Math.max(wanted, this.start));
    this.finished = tries >= race.tries;
    const isRecent = (then) => this.timeOf(tries) - this.timeOf(then) < NEWS_MS;
    for (const lane of this.lanes) lane.show(tries, this.finished, isRecent);
    this.uncover(tries);
    this.slider.value = tries;
    setText(this.counter, `${wholeNumber(tries)} of ${wholeNumber(race.tries)} tries each`);
    this.showState();
    this.onProgress?.(tries, this.finished);
  }

  showState() {
    const state = this.playing ? "playing" : this.finished ? "finished" : "paused";
    if (this.root.dataset.state === state) return;
    this.root.dataset.state = state;
    this.button.textContent = { playing: "Pause", finished: "Play again", paused: "Play" }[state];
  }
}
