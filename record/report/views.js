// Which pictures belong to a step, and what may truthfully be marked on each.
import { frameAt, frameNamed, frames } from './frames.js';
import { describe, isCapture, isInput, parts } from './steps.js';
import { duration } from './text.js';

/**
 * @typedef {import('./frames.js').Box} Box
 * @typedef {import('./frames.js').Frame} Frame
 * @typedef {import('./steps.js').Part} Part
 * @typedef {import('./steps.js').Step} Step
 * @typedef {Box & {kind: 'point' | 'area', screen: number}} Mark In the screen's coordinates.
 * @typedef {object} View It has a frame, a stored picture, or neither.
 * @property {string} caption
 * @property {Mark[]} marks
 * @property {number} screen
 * @property {Frame} [frame]
 * @property {Part} [stored]
 */

/** @type {Record<string, string>} */
const COMPARED = { reference: 'Expected', screenshot: 'Actual', difference: 'Difference, in red' };

/** @type {(own: Part[]) => number} */
const screenOf = (own) => own.find((part) => part.entry.target?.geometry)?.entry.target.geometry.screen ?? 0;

/** @type {(kind: Mark['kind'], part: Part, box: Partial<Box> | undefined) => Mark[]} */
function mark(kind, { entry }, box) {
	const origin = entry.target?.geometry;

	return box?.x === undefined || box.y === undefined || !origin ? [] :
		[{ kind, screen: origin.screen, x: origin.x + box.x, y: origin.y + box.y, width: box.width ?? 0, height: box.height ?? 0 }];
}

/** @type {(part: Part) => Mark[]} */
function rings(part) {
	const asked = part.entry.parameters ?? {};
	const reached = part.ending.result?.pointer;
	const points = !part.entry.action.startsWith('mouse') ? [] : asked.to_x === undefined ? [reached ?? asked] : [asked, reached];

	return points.flatMap((point) => mark('point', part, point && { x: point.x, y: point.y }));
}

/** @type {(step: Step) => Mark[]} */
const effects = (step) => step.parts.flatMap((part) => mark('area', part, part.ending.result?.changed ?? part.ending.result?.match));

/**
 * The screen when the next step looked, unless a gap comes first; else the last that the trace has.
 * @type {(step: Step) => Frame | undefined}
 */
function frameAfter(step) {
	const last = /** @type {Part} */ (step.parts.at(-1));
	const own = frameNamed(last.ending.frame);

	if (last.entry.phase !== 'intent') return own ?? frameAt(last.end);
	const next = parts.slice(last.index + 1).map((part) => frameNamed(part.ending.frame)).find(Boolean) ?? frames.at(-1);
	const between = frames.slice((own ?? frameAt(last.start))?.index ?? 0, (next?.index ?? 0) + 1);
	const gap = between.findIndex((frame) => !frame.patches.length);

	return gap < 0 ? next : between[gap > 0 && between[gap - 1].at > last.end ? gap - 1 : gap];
}

/** Only a frame that the entry itself names is known to show what it met. @type {(part: Part, caption: string) => View} */
function viewBefore(part, caption) {
	const exact = frameNamed(part.ending.first_frame ?? part.ending.frame);
	const frame = exact ?? frameAt(part.start);

	return { caption: exact || frame?.absence ? caption : 'Some time before', frame, marks: exact ? rings(part) : [], screen: screenOf([part]) };
}

/** @type {(step: Step) => View[]} */
function tracedViews(step) {
	const inputs = step.parts.filter(isInput);
	const laterClicks = inputs.slice(1).filter((part) => rings(part).length);

	return [
		viewBefore(inputs[0] ?? step.parts[0], 'Before'), ...laterClicks.map((part) => viewBefore(part, `Before ${describe(part)}`)),
		{ caption: 'After', frame: frameAfter(step), marks: effects(step), screen: screenOf(step.parts) },
	].filter((view) => view.frame);
}

/** @type {(caption: string, stored: Part, marks: Mark[]) => View} */
const storedView = (caption, stored, marks) => ({ caption: `${caption} · ${stored.entry.screenshot.name}`, stored, marks, screen: screenOf([stored]) });

/** Without a trace: the nearest pictures that were asked for. @type {(step: Step) => View[]} */
function nearbyViews(step) {
	const [first] = step.parts;
	const input = step.parts.find(isInput);
	const before = parts.slice(0, first.index).findLast(isCapture);
	const later = parts.slice((step.parts.findLast(isInput) ?? first).index + 1);
	const after = later.find((part) => isCapture(part) || isInput(part));
	const isFresh = before && input && before.index === input.index - 1;

	if (step.parts.some(isCapture) && !input) return step.parts.filter(isCapture).map((part) => storedView('Captured', part, effects(step)));
	return [
		...(before && (input || !after || !isCapture(after)) ? [storedView(isFresh ? 'Before' : 'An earlier picture', before, isFresh ? rings(input) : [])] : []),
		...(after && isCapture(after) ? [storedView('After', after, effects(step))] : []),
	];
}

/** @type {(step: Step) => View[]} */
function comparison(step) {
	const compares = step.parts.some((part) => part.entry.action !== 'screenshot' && part.entry.screenshot);

	return Object.entries(compares ? COMPARED : {}).flatMap(([action, caption]) => {
		const stored = step.parts.find((part) => part.entry.action === action && part.entry.screenshot);

		return stored ? [storedView(caption, stored, [])] : [];
	});
}

/** Each inner list is a row of pictures. @type {(step: Step) => View[][]} */
export function viewsOf(step) {
	const compared = comparison(step);
	const traced = tracedViews(step);
	const captured = compared.length ? [] : step.parts.filter(isCapture).map((part) => storedView('Captured', part, []));

	if (!traced.some((view) => !view.frame?.absence)) return [compared.length ? compared : nearbyViews(step), traced.slice(-1)];
	return step.parts.every(isCapture) ? [captured, traced] : [compared, traced, captured];
}

/** @type {(frame: Frame, step: Step | undefined) => View} */
export const momentView = (frame, step) => ({
	caption: `At ${duration(frame.at)}${frame.dropped ? `, after ${frame.dropped} dropped` : ''}`,
	frame, screen: screenOf(step?.parts ?? []),
	marks: (step?.parts ?? []).filter((part) => isInput(part) && frameNamed(part.ending.frame) === frame).flatMap(rings),
});
