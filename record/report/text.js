// Making elements. Whatever comes from the record becomes a text node, and nothing else.

/** @typedef {Record<string, any>} Json */

const SHOWN_TEXT = 20000;
// Control characters, and those that would reorder what follows them.
// eslint-disable-next-line no-control-regex
const ACTIVE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @type {(name: string) => Json[]} */
export const data = (name) => Array.from(document.querySelectorAll(`script.${name}`), (script) => JSON.parse(script.textContent ?? ''));
/** @param {unknown} text */
export const inert = (text) => String(text).replace(ACTIVE, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`);
/** @param {number} ms */
export const duration = (ms) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
/** @type {(number: number, noun: string, plural?: string) => string} */
export const count = (number, noun, plural = `${noun}s`) => `${number} ${number === 1 ? noun : plural}`;
/** @type {(items: string[]) => string} */
export const listed = (items) => new Intl.ListFormat('en-GB').format(items);
/** @type {(value: unknown) => value is Json} */
const isObject = (value) => typeof value === 'object' && value !== null;

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
	const element = document.createElement(tag);

	element.className = className;
	element.append(...children.map((child) => (child instanceof Node ? child : inert(child))));
	return element;
}

/** @type {(value: unknown) => Node | string} */
function tree(value) {
	if (!isObject(value)) {
		const text = String(value);

		return text.length > SHOWN_TEXT ? `${text.slice(0, SHOWN_TEXT)}… and ${text.length - SHOWN_TEXT} more characters` : text;
	}
	const parts = Object.values(value);

	if (!parts.length) return 'none';
	if (Array.isArray(value) && !parts.some(isObject)) return parts.join('  ');
	if (parts.every((part) => typeof part === 'number') && parts.length < 6)
		return Object.entries(value).map((pair) => pair.join(' ')).join(', ');
	return make('table', '', ...Object.entries(value).map(([key, part]) => make('tr', '', make('th', '', key), make('td', '', tree(part)))));
}

/** @type {(tag: string, parts: Json) => Node[]} */
export const headed = (tag, parts) =>
	Object.entries(parts).flatMap(([name, value]) => (value === undefined || value === null ? [] : [make(tag, '', name), make('div', '', tree(value))]));
