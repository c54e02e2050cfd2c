// What tacheck has put in the page: the JSON report of docs/cli.md, and the automata.

/**
 * @typedef {[number, number]} Point
 * @typedef {{kind: string, text: string, at?: Point | null}} Label
 * @typedef {{name: string, kind: string, initial: boolean, at: Point | null, labels: Label[]}} Place
 * @typedef {{ends: [number, number], nails: Point[], labels: Label[]}} Arrow
 * @typedef {{nodes: Place[], edges: Arrow[]}} Automaton
 *
 * @typedef {object} Process
 * @property {string} name
 * @property {number} automaton
 * @property {number[]} arrows For each of its edges, the arrow that shows it.
 * @property {number[]} unreached The locations that no run reaches, if that was looked into.
 * @property {number[]} untaken The same for edges.
 *
 * @typedef {Record<string, string | number | boolean>} Values
 * @typedef {{time: string, locations: Record<string, string>, variables: Values, clocks: Values}} State
 * @typedef {{process: string, source: string, target: string, port?: string, guard?: string, selected?: Values}} NamedMove
 * @typedef {NamedMove & {process_index: number, edge_index: number}} Move
 * @typedef {{delay: string, time: string, connector?: string, moves: Move[], variables: Values, clocks: Values}} Step
 * @typedef {{process: string, location: string, edges: string[], time_limit?: string}} Stuck
 * @typedef {{kind: string, processes?: Stuck[], start?: number, takes_time?: boolean, may_converge?: boolean, moves?: NamedMove[]}} Ending
 *
 * @typedef {object} Trace
 * @property {State} initial
 * @property {Step[]} steps
 * @property {string} final_delay
 * @property {State} final
 * @property {Ending} end
 * @property {{steps: number, delay: string}} [premise]
 * @property {string} [time_unit]
 * @property {string[][]} stopped For each delay, the clocks that stand still.
 *
 * @typedef {{stored: number, explored: number, seconds: number}} Stats
 * @typedef {{query: string, verdict: string, reason?: string, answers: string[], stats: Stats, trace?: Trace}} Result
 * @typedef {{severity: string, message: string, file?: string, line?: number}} Diagnostic
 */

/**
 * @type {{model: string, contents: string, version: string, automata: Automaton[], processes: Process[],
 *         results: Result[], diagnostics: Diagnostic[]}}
 */
const DATA = JSON.parse(document.getElementById("data")?.textContent ?? "");

