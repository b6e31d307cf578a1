// Showing a view: in the pane, and enlarged to fill the window.
import { occupied, paint } from './frames.js';
import { byId, inert, make } from './text.js';

/**
 * @typedef {import('./frames.js').Box} Box
 * @typedef {import('./steps.js').Part} Part
 * @typedef {import('./views.js').View} View
 */

/** @type {(part: Part) => HTMLElement | null} */
export const pixelsOf = (part) => document.getElementById(`png-${part.ending.result?.png_sha256}`);
/** @type {(part: Part) => string} */
export const sourceOf = (part) => `data:image/png;base64,${pixelsOf(part)?.textContent}`;

/** @param {View} view */
function absenceOf({ frame, stored }) {
	if (!stored || pixelsOf(stored)) return frame?.absence ?? '';
	const { withheld, expires_at: expires } = stored.entry.screenshot;

	if (withheld) return 'This picture was left out of the export.';
	return expires ? 'This picture has expired.' : 'This picture is missing, or was changed.';
}

/** The picture, and the part of the screen that it shows. @type {(view: View) => Promise<[HTMLElement, Box]>} */
async function develop({ frame, stored, screen, marks }) {
	if (stored) {
		const image = Object.assign(new Image(), { src: sourceOf(stored), alt: inert(stored.entry.target?.title ?? 'The screen') });
		const { x = 0, y = 0 } = stored.entry.target?.geometry ?? {};
		const region = stored.ending.result?.region;

		await image.decode();
		return [image, { x: x + (region?.x ?? 0), y: y + (region?.y ?? 0), width: image.naturalWidth, height: image.naturalHeight }];
	}
	const whole = await paint(/** @type {import('./frames.js').Frame} */ (frame), screen);
	const box = occupied(whole, marks.map((mark) => ({ x: mark.x - 16, y: mark.y - 16, width: mark.width + 32, height: mark.height + 32 })));
	const canvas = Object.assign(document.createElement('canvas'), { width: box.width, height: box.height });

	canvas.getContext('2d')?.drawImage(whole, -box.x, -box.y);
	Object.assign(canvas.dataset, { frame: frame?.at, x: box.x, y: box.y });
	return [canvas, box];
}

/** @type {(view: View) => Promise<HTMLElement>} */
async function framed(view) {
	const [picture, shown] = await develop(view);
	const frame = make('span', 'frame', picture);

	frame.style.setProperty('--width', `${shown.width}`);
	frame.style.setProperty('--ratio', `${shown.width / shown.height}`);
	for (const { kind, x, y, width, height } of view.marks.filter((mark) => mark.screen === view.screen)) {
		const { style } = frame.appendChild(make('span', kind));
		const middle = kind === 'point' ? 0.5 : 0;

		style.left = `${(100 * (x + middle - shown.x)) / shown.width}%`;
		style.top = `${(100 * (y + middle - shown.y)) / shown.height}%`;
		if (kind === 'area') Object.assign(style, { width: `${(100 * width) / shown.width}%`, height: `${(100 * height) / shown.height}%` });
	}
	return frame;
}

/** @type {(view: View) => Promise<HTMLElement>} */
const framedOrExcused = (view) => framed(view).catch(() => make('pre', '', 'This picture cannot be decoded.'));

const dialog = /** @type {HTMLDialogElement} */ (document.getElementById('zoom'));
/** The views in the pane that have pixels. @type {View[]} */
let gallery = [];
let enlarged = 0;

/** @param {number} index */
export async function enlarge(index) {
	if (!gallery.length) return;
	enlarged = (index + gallery.length) % gallery.length;
	const view = gallery[enlarged];

	if (!dialog.open) {
		dialog.showModal();
		byId('zoom-close').focus();
	}
	const frame = await framedOrExcused(view);

	if (view !== gallery[enlarged]) return;
	byId('zoom-caption').textContent = inert(view.caption);
	byId('zoom-stage').replaceChildren(frame);
}

function toggleSize() {
	byId('zoom-size').setAttribute('aria-pressed', String(dialog.classList.toggle('actual')));
	byId('zoom-stage').focus();
}

/** @type {(view: View) => Promise<HTMLElement>} */
async function figure(view) {
	const caption = make('figcaption', '', view.caption);

	if (absenceOf(view)) return make('figure', '', caption, make('pre', '', absenceOf(view)));
	const button = make('button', 'enlarge', await framedOrExcused(view));

	button.setAttribute('aria-label', inert(`Enlarge: ${view.caption}`));
	button.addEventListener('click', () => enlarge(gallery.indexOf(view)));
	return make('figure', '', caption, button);
}

/** These become the pictures that zooming goes through. @type {(rows: View[][]) => Promise<HTMLElement[]>} */
export function figuresOf(rows) {
	gallery = rows.flat().filter((view) => !absenceOf(view));
	return Promise.all(rows.filter((row) => row.length).map(async (row) => make('div', 'pictures', ...await Promise.all(row.map(figure)))));
}

/** At actual size the arrows are for scrolling. @returns {Record<string, () => void> | undefined} */
export const zoomKeys = () => (dialog.open ? {
	z: toggleSize,
	...(!dialog.classList.contains('actual') && { ArrowLeft: () => enlarge(enlarged - 1), ArrowRight: () => enlarge(enlarged + 1) }),
} : undefined);

byId('zoom-previous').addEventListener('click', () => enlarge(enlarged - 1));
byId('zoom-next').addEventListener('click', () => enlarge(enlarged + 1));
byId('zoom-size').addEventListener('click', toggleSize);
byId('zoom-close').addEventListener('click', () => dialog.close());
dialog.addEventListener('close', () => byId('zoom-stage').replaceChildren());
