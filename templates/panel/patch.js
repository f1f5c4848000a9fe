// The one way in which the page changes. An element that stays is never made again,
// so it keeps its focus, caret, selection and scroll position through any refresh.
/** @import {Sketch} from './dom.js' */

/** @typedef {{props: Sketch['props'], nodes: Map<string, ChildNode>}} Drawn */

/** @type {WeakMap<HTMLElement, Drawn>} */
const drawn = new WeakMap();

/** @type {Drawn} */
const UNDRAWN = { props: { className: '' }, nodes: new Map() };

/** A person changes these too, so the element is asked for them, and not the last sketch. */
const LIVE = ['value', 'checked'];

/**
 * Makes an element what the sketch describes.
 * @param {HTMLElement} element
 * @param {Sketch} sketch
 */
export function patch(element, { props, children }) {
  const last = drawn.get(element) ?? UNDRAWN;
  const nodes = patchChildren(element, last.nodes, children); // first, since a select's value needs its options
  for (const name of Object.keys({ ...last.props, ...props })) {
    const now = LIVE.includes(name) ? Reflect.get(element, name) : last.props[name];
    if (name !== 'key' && props[name] !== now) setProp(element, name, props[name]);
  }
  drawn.set(element, { props, nodes });
}

/**
 * @param {HTMLElement} parent
 * @param {Map<string, ChildNode>} old
 * @param {Sketch['children']} children
 */
function patchChildren(parent, old, children) {
  for (const [key, node] of old) if (!children.has(key)) node.remove();
  /** @type {Map<string, ChildNode>} */
  const nodes = new Map();
  let next = parent.firstChild;
  for (const [key, child] of children) {
    const node = old.get(key) ?? (typeof child === 'string' ? document.createTextNode(child) : document.createElement(child.tag));
    if (typeof child !== 'string') patch(/** @type {HTMLElement} */ (node), child);
    else if (node.nodeValue !== child) node.nodeValue = child;
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    nodes.set(key, node);
  }
  return nodes;
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {unknown} value
 */
function setProp(element, name, value) {
  const isAttribute = /^(aria-|data-|role$|list$)/.test(name);
  if (name === 'style') Object.assign(element.style, value);
  else if (!isAttribute) Reflect.set(element, name, value ?? '');
  else if (value) element.setAttribute(name, String(value));
  else element.removeAttribute(name);
}
