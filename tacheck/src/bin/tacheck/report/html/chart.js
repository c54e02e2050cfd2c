// The sequence chart: a lane for each process, a row for each frame, and time running downwards.
//
// The gap above a row grows with its delay. Only the rows and lanes in view are drawn, so the
// length of a trace and the number of processes cost nothing.

const AXIS = 60;
const GUTTER = 106;
const HEADER = 46;
const ROW = 54;
const LEAST_GAP = 20;
const MOST_GAP = 56;
/** With more processes than this, those that never move get no lane. */
const FEW_LANES = 5;

/** @type {Record<string, string>} */
const ENDINGS = {
  reached: "state found",
  deadlock: "deadlock",
  stuck: "time stops",
  "endless-delay": "waits for ever",
  loop: "loop",
  fault: "fault",
};

class Chart {
  /** @param {Run} run @param {(frame: number) => void} go @param {(name: string) => void} focus */
  constructor(run, go, focus) {
    this.run = run;
    this.go = go;
    this.focus = focus;
    this.view = byId("chart");
    const movers = new Set(run.steps.flatMap((step) => step.moves.map((move) => move.process_index)));
    const all = [...DATA.processes.keys()];
    /** The process of each lane. */
    this.lanes = all.filter((index) => all.length <= FEW_LANES || movers.size === 0 || movers.has(index));
    this.laneOf = new Map(this.lanes.map((process, lane) => [process, lane]));
    const names = [...this.lanes.map((index) => DATA.processes[index].name), ...Object.values(run.trace.initial.locations)];
    for (const step of run.steps) names.push(...step.moves.map((move) => move.target));
    this.leastPitch = Math.min(190, names.reduce((most, name) => Math.max(most, 7.5 * name.length + 26), 72));
    this.pitch = this.leastPitch;

    const delays = run.steps.map((step) => Number(Time.of(step.delay)));
    const longestDelay = delays.reduce((most, delay) => Math.max(most, delay));
    let bottom = HEADER - 12;
    /** Where the row of each frame begins, below the gap for its delay. */
    this.tops = delays.map((delay, index) => {
      const gap = delay > 0 ? Math.max(LEAST_GAP, (MOST_GAP * delay) / longestDelay) : 0;
      const landmarks = Number(index === run.loop) + Number(index - 1 === run.trace.premise?.steps);
      return (bottom += gap + 26 * landmarks + ROW) - ROW;
    });
    this.picture = svg("svg", {});
    this.extent = html("div", "", this.picture);
    this.extent.style.height = `${bottom + 8}px`;
    this.extent.style.minWidth = `${GUTTER + this.lanes.length * this.leastPitch}px`;
    this.view.replaceChildren(this.extent);
    byId("run").style.setProperty("--wanted", `${GUTTER + this.lanes.length * (this.leastPitch + 8) + 20}px`);
    this.frame = run.frame(0);
  }

  /** Marks a frame, and scrolls it into view. @param {Frame} frame */
  show(frame) {
    this.frame = frame;
    const { view } = this;
    const [top, mover] = [this.tops[frame.index], frame.step.moves[0]];
    view.scrollTop = Math.min(Math.max(view.scrollTop, top + 2 * ROW - view.clientHeight), top - HEADER - ROW);
    const x = mover ? this.x(mover.process_index) : GUTTER;
    if (x < GUTTER || x > view.clientWidth - this.pitch / 2) view.scrollLeft += x - (GUTTER + view.clientWidth) / 2;
    this.draw();
  }

  /** Where the lane of a process is in the view. @param {number} process */
  x(process) {
    return GUTTER + ((this.laneOf.get(process) ?? 0) + 0.5) * this.pitch - this.view.scrollLeft;
  }

  /** Where the row of a frame begins in the view. @param {number} index */
  y(index) {
    return this.tops[index] - this.view.scrollTop;
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.view;
    this.pitch = Math.max(this.leastPitch, (width - GUTTER) / this.lanes.length);
    const rows = [...this.tops.keys()].filter((index) => this.y(index) > -ROW && this.y(index) < height + 3 * ROW);
    const lanes = this.lanes.filter((process) => this.x(process) > 0 && this.x(process) < width + this.pitch);
    const end = this.y(this.run.last) + ROW / 2;
    this.picture.replaceChildren();
    filled(this.picture, { width, height }, [
      ...lanes.map((process) => svg("path", { class: "lifeline", d: `M${this.x(process)} 0V${Math.min(end, height)}` })),
      this.run.loop !== undefined && this.lap(this.run.loop, width),
      ...rows.map((index) => this.row(index, lanes, width)),
      this.premise(width),
      svg("rect", { class: "margin", width: GUTTER, height, "pointer-events": "none" }),
      svg("path", { class: "axis", d: `M${AXIS} 0V${Math.min(end, height)}` }),
      ...rows.map((index) => this.tick(index)),
      this.run.loop !== undefined && this.returnArrow(this.run.loop),
      this.header(lanes, width),
    ]);
  }

  /** @param {number} index @param {number[]} lanes @param {number} width */
  row(index, lanes, width) {
    const { moves } = this.run.steps[index];
    const [y, { initial, end }] = [this.y(index), this.run.trace];
    const tense = index === this.frame.index ? "current" : index > this.frame.index ? "future" : "past";
    const states = index === 0
      ? lanes.map((process) => this.state(process, y, initial.locations[DATA.processes[process].name]))
      : moves.filter((move) => lanes.includes(move.process_index)).map((move) => this.state(move.process_index, y, move.target));
    const ending = this.run.loop === undefined ? ENDINGS[end.kind] : `and again from step ${this.run.loop}`;
    const row = svg(
      "g",
      { class: `row ${tense}`, "data-frame": index },
      svg("rect", { class: "hit", y, width, height: ROW }),
      moves.length > 0 && this.message(this.run.steps[index], y + 19, width),
      ...states,
      index === this.run.last && this.landmark(end.kind, ending, y + ROW / 2, width),
    );
    row.addEventListener("click", () => this.go(index));
    return row;
  }

  /** @param {number} process @param {number} top @param {string} location */
  state(process, top, location) {
    const [x, text] = [this.x(process), abridged(location, Math.floor((this.pitch - 24) / 7))];
    const width = widthOf(text, true) + 18;
    const pill = svg("rect", { class: "pill", x: x - width / 2, y: top + 28, width, height: 20, rx: 10 });
    return svg("g", { class: "state" }, svg("title", {}, location), pill, svg("text", { x, y: top + 38 }, text));
  }

  /** A sender's arrows, or the bar of a rendezvous. @param {Step} step @param {number} y @param {number} width */
  message({ moves, connector }, y, width) {
    const xs = moves.map((move) => this.x(move.process_index));
    const [left, right] = [Math.min(...xs), Math.max(...xs)];
    const port = moves[0].port ?? "";
    /** @param {number} x @param {number} at */
    const joint = (x, at) => {
      const back = 9 * Math.sign(xs[0] - x);
      return port.endsWith("!") && at > 0
        ? svg("path", { class: "joint", d: `M${x} ${y}l${back} -4.5v9z` })
        : svg("circle", { class: "joint", cx: x, cy: y, r: 3.5 });
    };
    const middle = right < GUTTER || left > width ? left : (Math.max(left, GUTTER) + Math.min(right, width)) / 2;
    const name = abridged(connector ?? port.replace(/!$/, ""), Math.floor((right - left + this.pitch) / 7));
    const label = svg("text", { class: "port", x: middle, y: y - 10 }, name);
    return svg("g", {}, svg("path", { class: "message", d: `M${left} ${y}H${right}` }), ...xs.map(joint), label);
  }

  /** @param {string} tone @param {string} text @param {number} y @param {number} width */
  landmark(tone, text, y, width) {
    const [x, half] = [(GUTTER + width) / 2, widthOf(text, true) / 2 + 11];
    return svg(
      "g",
      { class: `landmark ${tone}` },
      svg("line", { x1: GUTTER, x2: width, y1: y, y2: y }),
      svg("rect", { x: x - half, y: y - 10, width: 2 * half, height: 20, rx: 10 }),
      svg("text", { x, y }, text),
    );
  }

  /** @param {number} width */
  premise(width) {
    const { premise } = this.run.trace;
    if (!premise) return undefined;
    const time = Time.of(this.run.steps[premise.steps].time).plus(Time.of(premise.delay));
    return this.landmark("warning", `the premise holds at time ${time.toString()}`, this.y(premise.steps) + ROW + 13, width);
  }

  /** The band of the steps that repeat. @param {number} first @param {number} width */
  lap(first, width) {
    const [top, bottom] = [this.y(first) - 13, this.y(this.run.last) + ROW / 2];
    const band = svg("rect", { class: "lap", y: top, width, height: bottom - top });
    return svg("g", {}, band, this.landmark("loop", "the loop starts here", top, width));
  }

  /** @param {number} first */
  returnArrow(first) {
    const [top, bottom] = [this.y(first) - 13, this.y(this.run.last) + ROW / 2];
    return svg("path", { class: "return", d: `M${GUTTER} ${bottom}h-3V${top}h12m-5 -4l5 4l-5 4` });
  }

  /** The time and the number of a frame, and the delay before it. @param {number} index */
  tick(index) {
    const { delay, time } = this.run.steps[index];
    const [x, y, waits] = [AXIS, this.y(index) + (index === 0 ? 38 : index === this.run.last ? ROW / 2 : 19), delay !== "0"];
    const since = waits ? this.y(index - 1) + ROW - 8 : y;
    /** @param {string} exact */
    const short = (exact) => (exact.length > 7 ? Number(Time.of(exact)).toPrecision(3) : exact);
    return svg(
      "g",
      {},
      waits && svg("path", { class: "axis waits", d: `M${x} ${since}V${y}` }),
      waits && svg("text", { class: "time aside", x: x - 8, y: (since + y) / 2 - 4 }, `+${short(delay)}`),
      svg("path", { class: "axis", d: `M${x - 4} ${y}h8` }),
      (waits || index === 0 || index === this.frame.index) && svg("text", { class: "time", x: x - 8, y }, short(time)),
      index > 0 && index < this.run.last && svg("text", { class: "aside", x: x + 22, y }, `${index}`),
    );
  }

  /** @param {number[]} lanes @param {number} width */
  header(lanes, width) {
    const room = Math.floor(this.pitch / 7.5);
    const names = lanes.map((process) => {
      const [x, { name }] = [this.x(process), DATA.processes[process]];
      const place = svg("text", { class: "place", x, y: 32 }, abridged(this.frame.locations[process], room));
      const lane = svg("g", { class: "lane" }, svg("title", {}, name), svg("text", { x, y: 15 }, abridged(name, room)), place);
      lane.addEventListener("click", () => this.focus(name));
      return lane;
    });
    return svg(
      "g",
      {},
      svg("rect", { class: "margin", width, height: HEADER }),
      ...names,
      svg("rect", { class: "margin", width: GUTTER, height: HEADER }),
      svg("text", { class: "time aside", x: AXIS - 8, y: 32 }, "time"),
      svg("text", { class: "aside", x: AXIS + 22, y: 32 }, "step"),
      svg("path", { class: "rule", d: `M0 ${HEADER}H${width}` }),
    );
  }
}

