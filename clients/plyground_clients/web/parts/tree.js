// One search tree, drawn as far as the search has got.

import { fill, h, svg } from "../core/dom.js";

const COLUMN = 46;
const LEVEL = 104;
const LEFT = 44;
const TOP = 24;
const BOUNDS = { exact: "", at_most: "≤ ", at_least: "≥ " };

/** @typedef {{node: TreeNode, x: number, depth: number, parent: Placed | null, end: number}} Placed `end` is the last visit below it. */

export class TreeView {
  /** @type {Placed[]} */
  #placed = [];
  #columns = 0;
  #count = h("p", { class: "figure" });
  #story = h("p", { class: "comment" });
  #picture = svg("svg", { class: "tree", "aria-hidden": "true" });

  /** @param {string} title @param {Tree} tree */
  constructor(title, tree) {
    this.tree = tree;
    this.#place(tree.root, 0, null);
    this.levels = 1 + Math.max(...this.#placed.map(({ depth }) => depth));
    const [width, height] = [LEFT + COLUMN * this.#columns, TOP + LEVEL * (this.levels - 1) + 48];
    this.#picture.setAttribute("viewBox", `0 0 ${width} ${height}`);
    // It may shrink a little to fit, and beyond that it scrolls.
    Object.assign(this.#picture.style, { minWidth: `${0.75 * width}px`, maxWidth: `${1.15 * width}px` });
    this.scroller = h(
      "div",
      { class: "scroller", tabindex: 0, role: "group", "aria-label": `The tree of ${title}` },
      this.#picture,
    );
    this.element = h(
      "section",
      { class: "card stack" },
      h("div", { class: "heading" }, h("h2", {}, title), this.#count),
      this.scroller,
      this.#story,
    );
  }

  /** The counts of visited nodes at which the picture changes. */
  get moments() {
    return this.#placed.flatMap(({ node, end }) => (node.visit ? [node.visit, end] : []));
  }

  /** @param {number} visited */
  show(visited) {
    const done = visited >= this.tree.nodes;
    const current = this.#placed.findLast(({ node }) => node.visit !== null && node.visit <= visited);
    const labels = Array.from({ length: this.levels }, (_, depth) =>
      svg("text", { x: 18, y: TOP + depth * LEVEL + 4, class: "level" }, depth % 2 ? "MIN" : "MAX"),
    );
    fill(
      this.#picture,
      ...labels,
      ...this.#placed.map((each) => drawNode(each, visited, done, !done && each === current)),
    );
    const count = Math.min(visited, this.tree.nodes);
    this.#count.textContent = `${count.toLocaleString()} ${count === 1 ? "node" : "nodes"}`;
    this.#story.textContent = done ? this.#ending() : current ? this.#narrate(current, visited) : "";
    const shown = done ? this.#placed[0] : current;
    const scale = this.#picture.clientWidth / this.#picture.viewBox.baseVal.width;
    if (shown) this.scroller.scrollLeft = shown.x * scale - this.scroller.clientWidth / 2;
  }

  #ending() {
    const { value, line, pruned, folded } = this.tree;
    const notes = [
      pruned && `Branches pruned: ${pruned.toLocaleString()}.`,
      folded && `Nodes folded out of the picture: ${folded.toLocaleString()}.`,
    ];
    return [`Done: the value is ${value}, by the line ${line.join(" ")}.`, ...notes]
      .filter(Boolean)
      .join(" ");
  }

  /** @param {Placed} current @param {number} visited */
  #narrate({ node }, visited) {
    const cut = this.#placed.find(({ node: each, parent }) => each.pruned && parent?.end === visited);
    const bounds = node.alpha === null ? "" : `, with α = ${node.alpha} and β = ${node.beta}`;
    const visit =
      node.children.length || node.folded
        ? `${node.level.toUpperCase()} chooses here${bounds}.`
        : `A leaf worth ${node.value}${node.reason ? `: ${node.reason}` : ""}.`;
    return cut ? `${visit} The rest is pruned: ${cut.node.reason}.` : visit;
  }

  /** Give each childless node a column, and centre each parent over its children. @param {TreeNode} node @param {number} depth @param {Placed | null} parent @returns {Placed} */
  #place(node, depth, parent) {
    const placed = { node, x: 0, depth, parent, end: (node.visit ?? 0) + node.folded };
    this.#placed.push(placed);
    const children = node.children.map((child) => this.#place(child, depth + 1, placed));
    placed.x = children.length
      ? (children[0].x + children[children.length - 1].x) / 2
      : LEFT + COLUMN * (this.#columns++ + 0.5);
    placed.end = Math.max(placed.end, ...children.map(({ end }) => end));
    return placed;
  }
}

/** @param {Placed} placed @param {number} visited @param {boolean} done @param {boolean} current */
function drawNode({ node, x, depth, parent, end }, visited, done, current) {
  const y = TOP + depth * LEVEL;
  const seen = node.visit !== null && node.visit <= visited;
  const pruned = node.pruned && parent !== null && parent.end <= visited;
  const tip = node.level === "max" ? -10 : 10;
  const text = (/** @type {string} */ words, /** @type {number} */ below, style = "") =>
    svg("text", { x, y: y + below, class: style }, words);
  const inner = node.children.length > 0;
  const worth = `${BOUNDS[node.bound ?? "exact"]}${node.value}`;
  const states = { seen, pruned, current, chosen: done && node.chosen };
  return svg(
    "g",
    {
      class: [node.level, ...Object.entries(states).flatMap(([name, holds]) => (holds ? [name] : []))].join(
        " ",
      ),
    },
    (seen || pruned) && node.reason && svg("title", {}, node.reason),
    parent && svg("line", { x1: parent.x, y1: y - LEVEL + 54, x2: x, y2: y - 25 }),
    svg("polygon", { points: `${x},${y + tip} ${x - 11},${y - tip} ${x + 11},${y - tip}` }),
    node.move !== null && text(String(node.move), -15, "note"),
    pruned && text("cut", 25, "cut"),
    seen && end <= visited && text(worth, 25, worth.length > 4 ? "worth long" : "worth"),
    seen && inner && node.alpha !== null && text(`α ${node.alpha}`, 37, "note"),
    seen && inner && node.beta !== null && text(`β ${node.beta}`, 48, "note"),
    seen && node.folded > 0 && text(`+${node.folded}`, 38, "note"),
  );
}
