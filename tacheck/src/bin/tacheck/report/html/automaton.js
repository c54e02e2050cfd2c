// The card of one process: its automaton, with the current frame marked on it.

/** Processes that share an automaton share its layout. @type {Map<number, Shapes>} */
const LAYOUTS = new Map();

/** A drawing is not shrunk further than this to fit its card, but scrolled. */
const LEAST_SCALE = 0.7;

/** @param {Line} line */
function drawLine({ kind, text, whole, x, y }) {
  const known = ["name", "invariant", "guard", "synchronisation", "assignment", "comments"];
  return svg("text", { class: known.includes(kind) ? kind : "", x, y }, text, text !== whole && svg("title", {}, whole));
}

/** @param {Label[]} labels */
function commentsOf(labels) {
  const comments = labels.filter((label) => label.kind === "comments").map((label) => label.text);
  return comments.length > 0 && svg("title", {}, comments.join("\n"));
}

/** @param {Place} node @param {NodeShape} shape */
function drawNode({ name, kind, initial, labels }, { box: { x, y, width, height }, lines, isBoxed }) {
  /** @param {number} inset */
  const outline = (inset) => ({
    x: x - width / 2 + inset,
    y: y - height / 2 + inset,
    width: width - 2 * inset,
    height: height - 2 * inset,
    rx: 14 - inset,
  });
  const sign = !isBoxed && { urgent: "U", committed: "C" }[kind];
  return svg(
    "g",
    { class: isBoxed ? "node boxed" : "node", "data-name": name },
    commentsOf(labels),
    svg("rect", outline(0)),
    initial && svg("rect", { class: "ring", ...outline(3.5) }),
    sign && svg("text", { class: "sign", x, y }, sign),
    ...lines.map(drawLine),
  );
}

/** @param {Arrow} arrow @param {EdgeShape} shape @param {Place[]} nodes */
function drawEdge({ ends, labels }, { path, tip, from, lines }, nodes) {
  const angle = (Math.atan2(tip[1] - from[1], tip[0] - from[0]) * 180) / Math.PI;
  return svg(
    "g",
    { class: "edge", "data-name": ends.map((end) => nodes[end].name).join(" -> ") },
    commentsOf(labels),
    svg("path", { class: "wire", d: path }),
    svg("path", { class: "head", d: "M2 0L-10 -5L-8 0L-10 5Z", transform: `translate(${tip}) rotate(${angle})` }),
    ...lines.map(drawLine),
  );
}

class Card {
  /** @param {number} index The number of the process. */
  constructor(index) {
    this.index = index;
    this.process = DATA.processes[index];
    this.automaton = DATA.automata[this.process.automaton];
    const { nodes, edges } = this.automaton;
    const shapes = LAYOUTS.get(this.process.automaton) ?? shapesOf(this.automaton);
    LAYOUTS.set(this.process.automaton, shapes);
    this.nodes = nodes.map((node, at) => drawNode(node, shapes.nodes[at]));
    this.edges = edges.map((edge, at) => drawEdge(edge, shapes.edges[at], nodes));
    this.picture = filled(svg("svg", { role: "img", "aria-label": this.process.name }), {}, [...this.edges, ...this.nodes]);
    this.sheet = html("div", "sheet", this.picture);
    this.badge = html("span", "badge reached");
    this.reasons = html("ul", "reasons");
    this.element = html("article", "card", html("h4", "", this.process.name, this.badge), this.sheet, this.reasons);
    this.element.dataset.name = this.process.name;
    this.dimUnreached();
  }

  dimUnreached() {
    const { unreached, untaken, arrows } = this.process;
    for (const node of unreached) this.nodes[node].classList.add("unreached");
    // One arrow can stand for several edges, and is dimmed only if none of them is taken.
    const idle = new Set(untaken);
    const used = new Set(arrows.filter((_, edge) => !idle.has(edge)));
    for (const edge of untaken) this.edges[arrows[edge]].classList.toggle("unreached", !used.has(arrows[edge]));
  }

  /** Sizes the picture, which can be measured only once it is in the page. */
  fit() {
    if (this.picture.hasAttribute("viewBox")) return;
    const { x, y, width, height } = this.picture.getBBox();
    filled(this.picture, { viewBox: `${x - 8} ${y - 8} ${width + 16} ${height + 16}`, width: width + 16, height: height + 16 }, []);
    this.picture.style.minWidth = `${LEAST_SCALE * width}px`;
    this.element.style.setProperty("--wanted", `${Math.max(200, 0.85 * width + 44)}px`);
  }

  /** @param {Frame | undefined} frame @param {Ending | undefined} ending What the frame shows, if it is the last. */
  mark(frame, ending) {
    const { nodes, edges } = this.automaton;
    const location = frame?.locations[this.index];
    const move = frame?.step.moves.find((own) => own.process_index === this.index);
    const stuck = ending?.processes?.[this.index];
    const faulty = ending?.moves?.find((own) => own.process === this.process.name);
    this.nodes.forEach((node, at) => {
      node.classList.toggle("current", nodes[at].name === location);
      node.classList.toggle("left", nodes[at].name === move?.source);
    });
    this.edges.forEach((edge, at) => {
      edge.classList.toggle("taken", move !== undefined && at === this.process.arrows[move.edge_index]);
      edge.classList.toggle("blocked", stuck !== undefined && nodes[edges[at].ends[0]].name === location);
    });
    this.element.classList.toggle("moved", move !== undefined);
    this.badge.textContent = location ?? "";
    this.badge.hidden = !frame;
    this.explain(stuck, faulty);
  }

  /** @param {Stuck | undefined} stuck @param {NamedMove | undefined} faulty */
  explain(stuck, faulty) {
    /** Stresses the edge that a phrase begins with. @param {string} phrase */
    const item = (phrase) => {
      const [, edge, rest] = phrase.match(/^(\S+ -> \S+)((?::| \().*)$/s) ?? [phrase, "", phrase];
      return html("li", "", edge && html("b", "", edge.replace(" -> ", " → ")), rest);
    };
    const phrases = stuck ? [...stuck.edges] : faulty ? [`${faulty.source} -> ${faulty.target}: this transition faults`] : [];
    if (stuck?.edges.length === 0) phrases.push(`no edge leaves ${stuck.location}`);
    if (stuck?.time_limit) phrases.push(stuck.time_limit);
    this.reasons.replaceChildren(...phrases.map(item));
    this.reasons.hidden = phrases.length === 0;
  }

  /** Scrolls a large drawing to the current location, unless that is in view. */
  reveal() {
    const spot = this.picture.querySelector(".current rect")?.getBoundingClientRect();
    const view = this.sheet.getBoundingClientRect();
    if (spot && (spot.left < view.left || spot.right > view.right || spot.top < view.top || spot.bottom > view.bottom)) {
      this.sheet.scrollBy(spot.left - (view.left + view.right) / 2, spot.top - (view.top + view.bottom) / 2);
    }
  }
}

