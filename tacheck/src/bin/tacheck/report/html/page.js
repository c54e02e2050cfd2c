// The page as a whole: which query and which frame are shown, and what changes that.

/** With more processes than this, those that move come first, and there is a filter. */
const FEW_CARDS = 4;

class Page {
  /** @type {Map<number, Card>} */
  cards = new Map();
  mostCards = 24;
  query = 0;
  /** @type {Chart | undefined} */
  chart;
  /** @type {Frame | undefined} */
  frame;

  constructor() {
    document.title = `${DATA.model} · tacheck`;
    put("model", [DATA.model]);
    put("contents", [DATA.contents.replace(/(\d) /g, "$1\u00a0")]);
    put("version", [`tacheck ${DATA.version}`]);
    put("notes", [DATA.diagnostics.length > 0 && html("h3", "", "Notes"), ...DATA.diagnostics.map(note)]);
    this.buttons = DATA.results.map((result, index) => {
      const button = html("button", "", html("code", "", result.query), verdictBadge(result));
      button.addEventListener("click", () => this.open(index));
      return button;
    });
    put("queries", this.buttons);
    this.listen();
    this.followAddress();
  }

  listen() {
    /** @param {number} steps */
    const by = (steps) => () => this.go((this.frame?.index ?? 0) + steps);
    const moves = { first: by(-Infinity), back: by(-1), next: () => this.next(), last: by(Infinity) };
    for (const [id, move] of Object.entries(moves)) byId(id).addEventListener("click", move);
    /** @type {Record<string, () => void>} */
    const keys = {
      Home: moves.first,
      End: moves.last,
      ArrowLeft: moves.back,
      ArrowRight: moves.next,
      ArrowUp: moves.back,
      ArrowDown: moves.next,
      PageUp: by(-25),
      PageDown: by(25),
    };
    addEventListener("keydown", (event) => {
      const isOwn = this.chart && event.target !== byId("filter") && !(event.altKey || event.ctrlKey || event.metaKey);
      if (!isOwn || !Object.hasOwn(keys, event.key)) return;
      event.preventDefault();
      keys[event.key]();
    });
    addEventListener("hashchange", () => this.followAddress());
    byId("slider").addEventListener("input", () => this.go(byId("slider").valueAsNumber));
    byId("filter").addEventListener("input", () => this.showState());
    byId("chart").addEventListener("scroll", () => this.chart?.draw());
    new ResizeObserver(() => this.chart?.draw()).observe(byId("chart"));
  }

  /** Shows what `#query=2&step=5` names. Without that, the end of the first trace that went wrong. */
  followAddress() {
    const address = new URLSearchParams(location.hash.slice(1));
    const [query, step] = ["query", "step"].map((name) => parseInt(address.get(name) ?? ""));
    const worst = DATA.results.findIndex(({ verdict, trace }) => trace && verdict !== "satisfied");
    this.open(DATA.results[query - 1] ? query - 1 : Math.max(0, worst), Number.isNaN(step) ? Infinity : step);
  }

  /** @param {number} query */
  open(query, frame = Infinity) {
    const result = DATA.results.at(query);
    this.query = query;
    this.buttons.forEach((button, index) => button.setAttribute("aria-current", `${index === query}`));
    put("result", result ? headline(result) : []);
    byId("controls").hidden = byId("run").hidden = !result?.trace;
    this.chart = result?.trace && new Chart(new Run(result.trace), (index) => this.go(index), (name) => this.focus(name));
    this.frame = undefined;
    if (this.chart) this.go(frame);
    else this.showState();
  }

  /** After the end of a lasso comes its loop again. */
  next() {
    const loop = this.chart?.run.loop;
    this.go(this.frame?.isEnd && loop !== undefined ? loop : (this.frame?.index ?? 0) + 1);
  }

  /** @param {number} index */
  go(index) {
    if (!this.chart) return;
    const { run } = this.chart;
    const frame = (this.frame = run.frame(Math.min(Math.max(index, 0), run.last)));
    const name = frame.index === 0 ? "Start" : frame.isEnd ? "End" : `Step ${frame.index} of ${run.last - 1}`;
    put("position", [`${name} · time ${frame.step.time}`]);
    put("story", story(run, frame));
    Object.assign(byId("slider"), { max: run.last, value: frame.index });
    byId("first").disabled = byId("back").disabled = frame.index === 0;
    byId("last").disabled = frame.isEnd;
    byId("next").disabled = frame.isEnd && run.loop === undefined;
    this.showState();
    this.chart.show(frame);
  }

  /** Narrows the page to one process, or widens it again. @param {string} name */
  focus(name) {
    byId("filter").value = byId("filter").value === name ? "" : name;
    this.showState();
  }

  showState() {
    const { frame } = this;
    const filter = byId("filter").value.toLowerCase();
    /** @param {string} name */
    const isWanted = (name) => name.toLowerCase().includes(filter);
    const values = frame ? frame.variables.length + frame.clocks.length : 0;
    put("values", frame ? [...valueList("Variables", frame.variables, isWanted), ...valueList("Clocks", frame.clocks, isWanted)] : []);
    byId("values").hidden = !byId("values").hasChildNodes();
    byId("filter").hidden = !filter && DATA.processes.length <= FEW_CARDS && values <= FEW_VALUES;
    this.showCards([...DATA.processes.keys()].filter((index) => isWanted(DATA.processes[index].name)));
    const address = `#query=${this.query + 1}${frame ? `&step=${frame.index}` : ""}`;
    // Browsers limit how often the address may change, and a key that is held down changes it faster.
    clearTimeout(this.timer);
    this.timer = setTimeout(() => history.replaceState(null, "", address), 300);
  }

  /** @param {number[]} processes */
  showCards(processes) {
    const ending = this.frame?.isEnd ? this.chart?.run.trace.end : undefined;
    const movers = new Set((ending?.moves ?? this.frame?.step.moves ?? []).map((move) => move.process));
    /** @param {number} index */
    const rank = (index) => (movers.has(DATA.processes[index].name) || ending?.processes?.[index].time_limit ? 0 : 1);
    if (processes.length > FEW_CARDS) processes.sort((one, other) => rank(one) - rank(other));
    const cards = processes.slice(0, this.mostCards).map((index) => this.cards.get(index) ?? new Card(index));
    const more = html("button", "", `Show more of the other ${counted(processes.length - cards.length, "process")}`);
    more.addEventListener("click", () => {
      this.mostCards *= 2;
      this.showState();
    });

    const [pane, scrolled] = [byId("cards"), byId("cards").scrollTop];
    put("cards", [...cards.map((card) => card.element), cards.length < processes.length && more]);
    for (const card of cards) {
      this.cards.set(card.index, card);
      card.fit();
      card.mark(this.frame, ending);
    }
    for (const card of cards) card.reveal();
    const isCrowded = cards.length > 2 && pane.scrollHeight > pane.clientHeight;
    pane.classList.toggle("crowded", isCrowded);
    pane.scrollTop = isCrowded && movers.size > 0 ? 0 : scrolled;
    if (pane.scrollHeight > pane.clientHeight) pane.querySelector(".moved")?.scrollIntoView({ block: "nearest" });
  }
}

new Page();
