// Rebuilding the screen from the trace. A reel begins with a whole frame, and the rest are patches.
import { data } from './text.js';

/**
 * @typedef {import('./text.js').Json} Json
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {Box & {screen: number, batch: number, offset: number, bytes: number}} Patch
 * @typedef {object} Frame A moment of the trace: a picture, or the beginning of a gap.
 * @property {number} at
 * @property {number} index
 * @property {number} first The index of the whole frame that it builds on.
 * @property {Patch[]} patches
 * @property {number} dropped How many were passed over before it.
 * @property {string} absence Why it has no pixels; empty if it has.
 */

/** @type {Record<string, string>} */
const ABSENCES = {
	takeover: 'A person had control, so nothing was traced.',
	secret: 'A secret had been given, which the screen might repeat, so nothing was traced.',
	retention: 'The profile keeps no pictures.',
	limit: 'The trace had reached its size limit.',
	refused: 'A sensitive place could not be located, so nothing was traced.',
	interrupted: 'The tracer was interrupted.',
	withheld: 'The trace was left out of the export.',
	expired: 'This part of the trace has expired.',
	damaged: 'This part of the trace is missing, or was changed.',
};
const BITMAPS_KEPT = 1500;

export const traceLines = data('trace');
/** @type {Frame[]} */
export const frames = [];

/** @param {Json} line */
function addBatch(line) {
	let offset = 0;

	for (const { at, whole, dropped = 0, patches = [] } of line.frames ?? [{ at: line.at }]) {
		const previous = frames.at(-1);
		const inherited = whole ? '' : (previous?.absence ?? ABSENCES.damaged);

		frames.push({
			at, dropped, index: frames.length, first: whole ? frames.length : (previous?.first ?? 0), absence: ABSENCES[line.absence] ?? inherited,
			patches: patches.map((/** @type {Patch} */ patch) => ({ ...patch, batch: line.seq, offset: (offset += patch.bytes) - patch.bytes })),
		});
	}
}

for (const line of traceLines) {
	if (line.action === 'frames') addBatch(line);
	if (line.action === 'gap')
		frames.push({ at: line.at, index: frames.length, first: 0, patches: [], dropped: 0, absence: ABSENCES[line.reason] ?? ABSENCES.interrupted });
}
const byNumber = new Map(frames.filter((frame) => frame.patches.length).map((frame) => [frame.at, frame]));

/** The frame that an entry of the log names. @type {(number: unknown) => Frame | undefined} */
export const frameNamed = (number) => byNumber.get(Number(number ?? NaN));
/** @type {(time: number) => Frame | undefined} */
export const frameAt = (time) => frames.findLast((frame) => frame.at <= time);

/** @type {Map<number, Uint8Array<ArrayBuffer>>} */
const batches = new Map();
/** @type {Map<Patch, Promise<ImageBitmap>>} */
const bitmaps = new Map();

/** @param {number} number */
function batchBytes(number) {
	let bytes = batches.get(number);

	if (!bytes) {
		const text = atob(document.getElementById(`batch-${number}`)?.textContent ?? '');

		bytes = new Uint8Array(text.length);
		for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
		batches.set(number, bytes);
	}
	return bytes;
}

/** Small patches are kept decoded, since the next frame needs the same ones. @param {Patch} patch */
function decode(patch) {
	const bitmap = bitmaps.get(patch) ?? createImageBitmap(
		new Blob([batchBytes(patch.batch).subarray(patch.offset, patch.offset + patch.bytes)], { type: 'image/png' }), { colorSpaceConversion: 'none' });

	if (bitmaps.size >= BITMAPS_KEPT) bitmaps.clear();
	if (patch.width * patch.height < 1 << 16) bitmaps.set(patch, bitmap);
	return bitmap;
}

/** @type {(outer: Box, inner: Box) => boolean} */
const covers = (outer, inner) =>
	outer.x <= inner.x && outer.y <= inner.y && outer.x + outer.width >= inner.x + inner.width && outer.y + outer.height >= inner.y + inner.height;

/** That screen as the frame shows it, to the pixel. @type {(frame: Frame, screen: number) => Promise<HTMLCanvasElement>} */
export async function paint(frame, screen) {
	const all = frames.slice(frame.first, frame.index + 1).flatMap(({ patches }) => patches).filter((patch) => patch.screen === screen);
	const needed = all.filter((patch, at) => !all.some((later, other) => other > at && covers(later, patch)));
	const pictures = await Promise.all(needed.map(decode));
	const canvas = Object.assign(document.createElement('canvas'), { width: all[0]?.width ?? 1, height: all[0]?.height ?? 1 });
	const context = canvas.getContext('2d', { willReadFrequently: true });

	needed.forEach((patch, at) => context?.drawImage(pictures[at], patch.x, patch.y));
	return canvas;
}

/** What is left of a screen without its black margins, with room for these boxes. @type {(canvas: HTMLCanvasElement, wanted: Box[]) => Box} */
export function occupied(canvas, wanted) {
	const { width, height } = canvas;
	const pixels = new Uint32Array(canvas.getContext('2d')?.getImageData(0, 0, width, height).data.buffer ?? new ArrayBuffer(0));
	const [black] = new Uint32Array(Uint8Array.of(0, 0, 0, 255).buffer);
	let [left, top, right, bottom] = [width, height, 0, 0];
	/** @type {(x: number, y: number, toX: number, toY: number) => void} */
	const include = (x, y, toX, toY) => {
		[left, top] = [Math.max(0, Math.min(left, x)), Math.max(0, Math.min(top, y))];
		[right, bottom] = [Math.min(width, Math.max(right, toX)), Math.min(height, Math.max(bottom, toY))];
	};

	for (let y = 0; y < height; y++) {
		let [first, last] = [0, width];

		while (first < width && pixels[y * width + first] === black) first++;
		while (last > first && pixels[y * width + last - 1] === black) last--;
		if (first < last) include(first, y, last, y + 1);
	}
	for (const box of wanted) include(box.x, box.y, box.x + box.width, box.y + box.height);
	return left < right && top < bottom ? { x: left, y: top, width: right - left, height: bottom - top } : { x: 0, y: 0, width, height };
}
