// Views describe elements as plain values, which patch.js makes real.
import { cutAtInvisibles } from './invisible.js';

/**
 * @typedef {object} Sketch
 * @property {string} tag
 * @property {Record<string, unknown>} props
 * @property {Map<string, Sketch | string>} children by what tells each from its siblings: its key or id, or else its place
 */

/** @typedef {Sketch | string | number | false | null | undefined} Child */
/** @typedef {Child | (Child | (Child | Child[])[])[]} Content */

/**
 * The element that a selector such as "p.muted" makes.
 * @template {string} Selector
 * @typedef {Selector extends `${infer Tag}.${string}` ? ElementFor<Tag>
 *   : Selector extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Selector] : HTMLDivElement} ElementFor
 */

/**
 * An element with another key is another element, and keeps nothing of the one that it replaces.
 * @template E
 * @typedef {Partial<Omit<E, 'style' | 'list'>> & {style?: Partial<CSSStyleDeclaration>, list?: string, key?: string}
 *   & {[name: `aria-${string}` | `data-${string}`]: string | false}} Props
 */

/**
 * Describes an element. Strings become text, never markup, and their invisible characters are marked.
 * @template {string} Selector
 * @param {Selector} selector a tag name, then its classes: "p.muted"
 * @param {Props<ElementFor<Selector>>} [props]
 * @param {...Content} content
 * @returns {Sketch}
 */
export function el(selector, props, ...content) {
  const [tag, ...classes] = selector.split('.');
  /** @type {Sketch} */
  const sketch = { tag: tag || 'div', props: { className: classes.join(' '), ...props }, children: new Map() };
  collect(sketch.children, content, '');
  return sketch;
}

/**
 * What is left out still has its place, so that its coming moves no sibling.
 * @param {Sketch['children']} children
 * @param {Content | Content[]} content
 * @param {string} place
 */
function collect(children, content, place) {
  if (Array.isArray(content)) {
    content.forEach((part, i) => collect(children, part, `${place}.${i}`));
  } else if (content && typeof content === 'object') {
    const named = `${content.tag}#${content.props.key ?? content.props.id ?? place}`;
    children.set(children.has(named) ? named + place : named, content);
  } else if (content || content === 0) {
    cutAtInvisibles(String(content)).forEach((text, i) => {
      if (text) children.set(`${place}/${i}`, i % 2 ? el('mark.invisible', {}, text) : text);
    });
  }
}

/** @param {Event} event of a text field or a select */
export const valueOf = (event) => /** @type {HTMLInputElement} */ (event.target).value;

/** @param {string} id */
export const focusOn = (id) => document.getElementById(id)?.focus();
