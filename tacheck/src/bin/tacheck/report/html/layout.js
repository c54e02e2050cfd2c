// Where the parts of an automaton go: where its author put them, or else in layers.
//
// Locations stand on the even layers, by their distance from the initial one. An edge has a slot on
// each layer that it crosses, and one of these holds its labels, so no label covers anything else.
// Slots are ordered and placed near their neighbours, as Sugiyama, Tagawa and Toda proposed.

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box By its centre.
 * @typedef {{kind: string, text: string, whole: string, x: number, y: number}} Line By its left end.
 * @typedef {{box: Box, lines: Line[], isBoxed: boolean}} NodeShape
 * @typedef {{path: string, tip: Point, from: Point, lines: Line[]}} EdgeShape
 * @typedef {{nodes: NodeShape[], edges: EdgeShape[]}} Shapes
 * @typedef {{x: number, y: number, left: number, right: number, height: number, layer: Slot[], links: Slot[]}} Slot
 */

const LINE = 16;
const LOOP = 34;
const SPACE = 16;
const MOST_LINES = 6;
const MOST_COLUMNS = 60;

/** The lines of some labels, one below the other from a corner. @param {Label[]} labels @param {Point} corner */
function stacked(labels, [x, y] = [0, 0]) {
  const lines = labels.flatMap(({ kind, text: whole }) =>
    whole.split(/\r?\n/).slice(0, MOST_LINES).map((text) => ({ kind, whole, text: abridged(text.trimEnd(), MOST_COLUMNS) })),
  );
  return lines.map((line, row) => ({ ...line, x, y: y + LINE * (row + 0.5) }));
}

/** @param {Line[]} lines */
function blockWidth(lines) {
  return Math.max(0, ...lines.map((line) => widthOf(line.text, line.kind === "name")));
}

/** Where the line from the centre of a box to a point leaves the box. @param {Box} box @param {Point} to @returns {Point} */
function rim({ x, y, width, height }, [toX, toY]) {
  const [dx, dy] = [(toX - x) / (width / 2 + 1), (toY - y) / (height / 2 + 1)];
  const power = width === height ? 2 : 6;
  const scale = (Math.abs(dx) ** power + Math.abs(dy) ** power) ** (1 / power) || 1;
  return [x + (toX - x) / scale, y + (toY - y) / scale];
}

/**
 * An arrow whose bends are rounded off within this radius.
 * @param {Box} source @param {Point[]} bends @param {Box} target @param {number} radius @param {Line[]} lines
 * @returns {EdgeShape}
 */
function routed(source, bends, target, radius, lines) {
  const from = bends.at(-1) ?? [source.x, source.y];
  const points = [rim(source, bends[0] ?? [target.x, target.y]), ...bends, rim(target, from)];
  /** @param {Point} bend @param {Point} other */
  const towards = ([x, y], [otherX, otherY]) => {
    const share = Math.min(0.5, radius / (Math.hypot(otherX - x, otherY - y) || 1));
    return [x + (otherX - x) * share, y + (otherY - y) * share];
  };
  const turns = bends.map((bend, at) => `L${towards(bend, points[at])}Q${bend} ${towards(bend, points[at + 2])}`);
  const tip = points[points.length - 1];
  return { path: `M${points[0]}${turns.join("")}L${tip}`, tip, from, lines };
}

/** @param {Automaton} automaton @returns {Shapes} */
function shapesOf(automaton) {
  const centres = new Set(automaton.nodes.map((node) => node.at?.join()));
  const isDrawn = !centres.has(undefined) && centres.size === automaton.nodes.length;
  return isDrawn ? asDrawn(automaton) : new Layers(automaton).shapes();
}

/** @param {Automaton} automaton @returns {Shapes} */
function asDrawn({ nodes, edges }) {
  /** A comment without a place is not shown by UPPAAL either. @param {Label[]} labels @param {Point} spare */
  const placed = (labels, spare) => [
    ...labels.flatMap((label) => (label.at ? stacked([label], label.at) : [])),
    ...stacked(labels.filter((label) => !label.at && label.kind !== "comments"), spare),
  ];
  const shapes = nodes.map(({ at, kind, labels }) => {
    const [[x, y], size] = [at ?? [0, 0], kind === "branchpoint" ? 10 : 26];
    return { box: { x, y, width: size, height: size }, lines: placed(labels, [x + 16, y + 8]), isBoxed: false };
  });
  const arrows = edges.map(({ ends, nails, labels }) => {
    const [source, target] = ends.map((end) => shapes[end].box);
    /** @type {Point[]} */
    const bends = source === target && nails.length < 2 ? [[source.x - 24, source.y - 44], [source.x + 24, source.y - 44]] : nails;
    const [x, y] = bends.at(-1) ?? [(source.x + target.x) / 2, (source.y + target.y) / 2];
    return routed(source, bends, target, 14, placed(labels, [x + 6, y]));
  });
  return { nodes: shapes, edges: arrows };
}

class Layers {
  /** @param {Automaton} automaton */
  constructor(automaton) {
    this.automaton = automaton;
    /** @type {Slot[][]} */
    this.layers = [];
    this.depths = Layers.depths(automaton);
    /** @param {{labels: Label[]}} owner */
    const lines = ({ labels }) => stacked(labels.filter((label) => label.kind !== "comments"));
    this.edgeLines = automaton.edges.map(lines);
    /** @type {number[][]} */
    const loops = automaton.nodes.map(() => []);
    automaton.edges.forEach(({ ends: [source, target] }, edge) => source === target && loops[source].push(edge));
    this.nodes = automaton.nodes.map((node, index) => {
      const mark = ["urgent", "committed"].includes(node.kind) ? [{ kind: "urgency", text: node.kind }] : [];
      return this.nodeSlot(2 * this.depths[index], lines({ labels: [...node.labels, ...mark] }), loops[index]);
    });
    this.chains = automaton.edges.map((arrow, edge) => this.chain(arrow, this.edgeLines[edge]));
    this.arrange();
    for (const chain of this.chains) if (chain) Layers.straighten(chain.slots);
  }

  /** By a breadth-first search. What it misses starts another, further down. @param {Automaton} automaton */
  static depths({ nodes, edges }) {
    /** @type {number[][]} */
    const targets = nodes.map(() => []);
    for (const { ends } of edges) targets[ends[0]].push(ends[1]);
    const depths = nodes.map(() => -1);
    let depth = 0;
    const all = [...nodes.keys()];
    for (const starts of [all.filter((index) => nodes[index].initial), ...all.map((index) => [index])]) {
      for (let layer = starts.filter((node) => depths[node] < 0); layer.length > 0; depth += 1) {
        for (const node of layer) depths[node] = depth;
        layer = [...new Set(layer.flatMap((node) => targets[node]))].filter((node) => depths[node] < 0);
      }
    }
    return depths;
  }

  /** @param {number} layer @param {number} left @param {number} right @param {number} height */
  slot(layer, left, right, height) {
    while (this.layers.length <= layer) this.layers.push([]);
    /** @type {Slot} */
    const slot = { x: 0, y: 0, left, right, height, layer: this.layers[layer], links: [] };
    this.layers[layer].push(slot);
    return slot;
  }

  /** A location has its labels inside, and its loops on the right. @param {number} layer @param {Line[]} lines @param {number[]} loops */
  nodeSlot(layer, lines, loops) {
    const [width, height] = [Math.max(44, blockWidth(lines) + 26), LINE * Math.max(1, lines.length) + 14];
    const room = Math.max(0, ...loops.map((edge) => LOOP + 8 + blockWidth(this.edgeLines[edge])));
    const heights = loops.map((edge) => LINE * Math.max(1, this.edgeLines[edge].length) + 8);
    const tower = heights.reduce((sum, each) => sum + each, 0);
    const slot = this.slot(layer, width / 2, width / 2 + room, Math.max(height, tower));
    return { slot, width, height, lines, loops, heights, tower };
  }

  /** The slots of an edge from its source on, and the one with its labels. @param {Arrow} arrow @param {Line[]} lines */
  chain({ ends }, lines) {
    if (ends[0] === ends[1]) return undefined;
    const [from, to] = ends.map((end) => 2 * this.depths[end]);
    const between = Array.from({ length: Math.abs(to - from) - 1 }, (_, at) => from + (at + 1) * Math.sign(to - from));
    const layers = from === to ? [from + 1] : between;
    const middle = 2 * Math.floor(layers.length / 4);
    const slots = layers.map((layer, at) =>
      at === middle ? this.slot(layer, 4, blockWidth(lines) + 8, LINE * lines.length) : this.slot(layer, 2, 2, 0),
    );
    [this.nodes[ends[0]].slot, ...slots, this.nodes[ends[1]].slot].reduce((one, next) => {
      one.links.push(next);
      next.links.push(one);
      return next;
    });
    return { slots, labelled: slots[middle] };
  }

  arrange() {
    let top = 0;
    for (const layer of this.layers) {
      const height = layer.reduce((most, slot) => Math.max(most, slot.height), 8);
      for (const slot of layer) [slot.y, slot.height] = [top + height / 2, height];
      top += height + Math.min(60, 14 + 2 * layer.length);
      Layers.pack(layer, () => 0);
    }
    for (let round = 0; round < 24; round += 1) {
      const isDownwards = round % 2 === 0;
      for (const layer of isDownwards ? this.layers : [...this.layers].reverse()) {
        const wishes = new Map(layer.map((slot) => {
          const earlier = slot.links.filter((other) => round >= 8 || other.y < slot.y === isDownwards);
          return [slot, earlier.length > 0 ? earlier.reduce((sum, other) => sum + other.x, 0) / earlier.length : slot.x];
        }));
        /** @param {Slot} slot */
        const wish = (slot) => wishes.get(slot) ?? 0;
        Layers.pack(layer.sort((one, other) => wish(one) - wish(other)), wish);
      }
    }
  }

  /** Lines up the slots of an edge, if their neighbours leave room. @param {Slot[]} slots */
  static straighten(slots) {
    let [least, most] = [-Infinity, Infinity];
    for (const slot of slots) {
      const at = slot.layer.indexOf(slot);
      const [before, after] = [slot.layer[at - 1], slot.layer[at + 1]];
      if (before) least = Math.max(least, before.x + before.right + SPACE + slot.left);
      if (after) most = Math.min(most, after.x - after.left - SPACE - slot.right);
    }
    const middle = slots.reduce((sum, slot) => sum + slot.x, 0) / slots.length;
    if (least <= most) for (const slot of slots) slot.x = Math.min(Math.max(middle, least), most);
  }

  /** Puts slots as near to their wishes as their order allows, by pooling those that collide. @param {Slot[]} layer @param {(slot: Slot) => number} wish */
  static pack(layer, wish) {
    /** @type {{sum: number, count: number}[]} */
    const pools = [];
    let offset = 0;
    const offsets = layer.map((slot, at) => (offset += at > 0 ? layer[at - 1].right + SPACE + slot.left : 0));
    layer.forEach((slot, at) => {
      const pool = { sum: wish(slot) - offsets[at], count: 1 };
      for (let last; (last = pools.at(-1)) && last.sum / last.count > pool.sum / pool.count; pools.pop()) {
        [pool.sum, pool.count] = [pool.sum + last.sum, pool.count + last.count];
      }
      pools.push(pool);
    });
    const shifts = pools.flatMap(({ sum, count }) => Array(count).fill(sum / count));
    layer.forEach((slot, at) => (slot.x = shifts[at] + offsets[at]));
  }

  /** @returns {Shapes} */
  shapes() {
    /** @param {Line[]} lines @param {(line: Line) => number} left @param {number} middle */
    const moved = (lines, left, middle) =>
      lines.map((line) => ({ ...line, x: left(line), y: middle + line.y - (LINE * lines.length) / 2 }));
    const nodes = this.nodes.map(({ slot: { x, y }, width, height, lines }) => ({
      box: { x, y, width, height },
      lines: moved(lines, (line) => x - blockWidth([line]) / 2, y),
      isBoxed: true,
    }));
    const edges = this.automaton.edges.map(({ ends }, edge) => {
      const [source, target] = ends.map((end) => nodes[end].box);
      const [chain, lines] = [this.chains[edge], this.edgeLines[edge]];
      if (chain) {
        const [{ x, y }, down] = [chain.labelled, Math.sign(target.y - source.y)];
        /** An edge runs straight through each layer that it crosses. @param {Slot} slot @returns {Point[]} */
        const bends = (slot) => (down ? [-down, down] : [-1]).map((side) => [slot.x, slot.y + (side * slot.height) / 2]);
        return routed(source, chain.slots.flatMap(bends), target, 24, moved(lines, () => x + 7, y));
      }
      const { loops, heights, tower } = this.nodes[ends[0]];
      const at = loops.indexOf(edge);
      const y = heights.slice(0, at).reduce((sum, each) => sum + each, source.y - tower / 2) + heights[at] / 2;
      const x = source.x + source.width / 2 + LOOP;
      return routed(source, [[x, y - 10], [x, y + 10]], source, 12, moved(lines, () => x + 6, y));
    });
    return { nodes, edges };
  }
}

