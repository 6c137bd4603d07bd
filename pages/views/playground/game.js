// The playground in the browser. It follows the race player's script, whose parts it uses.

const SHORTEST_DRAG = 10; // in the sketch's units, as is the next
const KEY_STEP = 25;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ACTIONS = {
  similar: "Change it for me",
  unrelated: "Something unrelated",
  forget: "Forget everything",
  restart: "Start again",
};
const PARTS = { helped: "★ Helped", used: "◇ Used" };

const within = (value, most) => Math.round(Math.min(Math.max(value, 0), most));

/** The problem with its handles, for pointer and keyboard. `send` gets each edit as a move. */
class BoardView {
  constructor(parent, board, send) {
    this.board = board;
    this.send = (action, handle, [x, y]) => send([action, handle, x, y].join("-"));
    this.svg = new Picture(parent, board.sketch, "The problem").svg;
    this.svg.setAttribute("role", "group");
    this.svg.classList.toggle("adds", board.click_ground);
    this.trail = add(this.svg, "path", { class: "trail" });
    this.handles = board.handles.map((handle, number) => this.addHandle(handle, number));
    this.svg.onclick = (event) => {
      const place = this.placeOf(event);
      const onBoard = String(this.onBoard(place)) === String(place.map(Math.round));
      if (board.click_ground && onBoard) this.send("ground", 0, this.onBoard(place));
    };
  }

  placeOf({ clientX, clientY }) {
    const point = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [point.x, point.y];
  }

  onBoard([x, y]) {
    return [within(x, SKETCH_WIDTH), within(y, this.board.sketch.height)];
  }

  addHandle([label, ...home], number) {
    const { drag, click_handle: clickable, handle_size: size } = this.board;
    const shape = { x: -size / 2, y: -size / 2, width: size, height: size, rx: drag ? size : 8 };
    const handle = add(this.svg, "rect", { ...shape, class: drag ? "handle loose" : "handle" });
    Object.assign(handle, { role: "button", tabIndex: 0 }).setAttribute("aria-label", label);
    let [place, grabbed, moved] = [home, null, false];
    const put = (wanted) => {
      place = this.onBoard(wanted.map((n, axis) => (drag.includes("xy"[axis]) ? n : home[axis])));
      moved ||= Math.hypot(place[0] - home[0], place[1] - home[1]) >= SHORTEST_DRAG;
      handle.setAttribute("transform", `translate(${place})`);
      handle.classList.toggle("moved", moved);
      this.trail.setAttribute("d", moved ? `M${home}L${place}` : "");
    };
    const putBack = () => {
      [grabbed, moved] = [null, false];
      put(home);
    };
    const letGo = () => {
      grabbed = null;
      if (moved) this.send("drag", number, place);
      else if (clickable) this.send("click", number, this.onBoard(home));
      else putBack();
    };
    handle.onpointerdown = (event) => {
      if (event.button) return;
      handle.setPointerCapture(event.pointerId);
      grabbed = this.placeOf(event);
    };
    handle.onpointermove = (event) => {
      if (grabbed) put(this.placeOf(event).map((n, axis) => home[axis] + n - grabbed[axis]));
    };
    handle.onpointerup = () => grabbed && letGo();
    handle.onpointercancel = handle.onblur = putBack;
    handle.onclick = (event) => event.stopPropagation();
    handle.onkeydown = (event) => {
      if (event.key in ARROWS) put(place.map((n, axis) => n + KEY_STEP * ARROWS[event.key][axis]));
      else if (event.key === "Enter" || event.key === " ") letGo();
      else if (event.key === "Escape") putBack();
      else return;
      event.preventDefault();
    };
    put(home);
    return handle;
  }
}

/** A small picture for each round. Those with a part in the answer light up as they arrive. */
class MemoryView {
  constructor(parent) {
    this.root = add(parent, "section", { class: "memory", "aria-label": "CIGAR’s memory" });
    const head = add(this.root, "div", { class: "heading" });
    add(head, "strong", {}, "CIGAR’s memory");
    this.comment = add(head, "span", { class: "comment", role: "status" });
    this.score = add(head, "span", { class: "score" });
    this.row = add(this.root, "ol");
  }

  show(view) {
    this.view = view;
    this.root.style.setProperty("--method", view.colour);
    this.comment.textContent = view.comment;
    this.row.replaceChildren();
    this.tiles = view.memory.map(({ picture, result }, place) => {
      const tile = add(this.row, "li");
      if (picture) new Picture(tile, picture, `CIGAR’s answer in round ${place + 1}`);
      add(tile, "small", {}, `${place + 1}: ${result}`);
      return { tile, badge: add(tile, "b") };
    });
  }

  follow(tries, finished) {
    const { memory } = this.view;
    memory.forEach(({ part, from }, place) => {
      // Whether it helped is known only at the finish.
      const shown = part && tries >= from ? (finished ? part : "used") : "";
      const { tile, badge } = this.tiles[place];
      if (tile.dataset.part !== shown) tile.dataset.part = shown;
      setText(badge, PARTS[shown] ?? "");
    });
    this.tiles.at(-1).tile.classList.toggle("unknown", !finished);
    const known = finished ? memory : memory.slice(0, -1);
    const count = (result) => known.filter((round) => round.result === result).length;
    setText(this.score, `Won ${count("won")}, lost ${count("lost")}, drew ${count("drew")}`);
    this.comment.style.visibility = finished ? "" : "hidden";
  }
}

class PlaygroundView {
  constructor(parent) {
    this.root = add(parent, "div", { class: "playground" });
    const layout = add(this.root, "div", { class: "layout" });
    const editor = add(layout, "section", { class: "editor", "aria-label": "Your problem" });
    add(editor, "strong", {}, "Change the problem");
    this.hint = add(editor, "p");
    this.stage = add(editor, "div", { class: "board" });
    this.refusal = add(editor, "p", { class: "refusal", role: "alert" });
    const actions = add(editor, "div", { class: "actions" });
    for (const [move, label] of Object.entries(ACTIONS)) {
      add(actions, "button", {}, label).onclick = () => this.move(move);
    }
    this.addSharing(editor, add(actions, "button", { "aria-expanded": false }, "Share"));
    this.player = new RacePlayer(layout, { onProgress: (...now) => this.memory.follow(...now) });
    this.memory = new MemoryView(layout);
    this.root.append(this.player.caption);
  }

  addSharing(parent, button) {
    const panel = add(parent, "label", { class: "share", hidden: "" });
    add(panel, "small", {}, "Whoever opens this link gets a copy of their own, memory included.");
    this.link = add(panel, "input", { readonly: "" });
    this.link.onfocus = () => this.link.select();
    button.onclick = () => {
      button.ariaExpanded = panel.hidden;
      panel.hidden = !panel.hidden;
      this.link.focus();
    };
  }

  move(move) {
    if (this.root.ariaBusy === "true") return;
    this.root.ariaBusy = true;
    this.send("move", move);
  }

  show(view) {
    const asked = this.root.ariaBusy === "true";
    this.root.ariaBusy = false;
    this.hint.textContent = view.hint;
    this.refusal.textContent = view.refusal;
    this.link.value = `${location.origin}${location.pathname}?${view.query}`;
    // Back must find this round at its address. The server could only add an entry to the history.
    if (!location.search) history.replaceState(history.state, "", this.link.value);
    const focused = this.board?.handles.findIndex((handle) => handle.matches(":focus-visible"));
    this.stage.replaceChildren();
    this.board = new BoardView(this.stage, view.board, (move) => this.move(move));
    this.board.handles[focused]?.focus();
    if (view.query === this.root.dataset.query) return;
    this.root.dataset.query = view.query;
    this.memory.show(view);
    this.player.show(view.race);
    // On a phone, the race is below the board.
    const behavior = prefersStillness() ? "instant" : "smooth";
    if (asked) this.player.stage.scrollIntoView({ block: "nearest", behavior });
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const playground = (parentElement.playground ??= new PlaygroundView(parentElement));
  playground.send = setTriggerValue;
  playground.show(JSON.parse(new TextDecoder().decode(data)));
  return () => playground.player.pause();
}
