// From the log's entries to steps. A line of a script is one step, however many entries it made.
import { count, data, duration, listed } from './text.js';

/**
 * @typedef {import('./text.js').Json} Json
 * @typedef {object} Part
 * @property {Json} entry An intent or an observation.
 * @property {Json} ending Its outcome; or the observation again.
 * @property {number} start In milliseconds since the session began, as are all times here.
 * @property {number} end
 * @property {number} index Among all the parts.
 * @typedef {object} Step
 * @property {Part[]} parts
 * @property {number | undefined} line Of the script.
 * @property {string} number Its line; or without a script, its place in the list.
 * @property {string} words
 * @property {Json | undefined} error The ending that says what went wrong.
 * @property {'' | 'warn' | 'bad'} trouble
 * @property {HTMLElement[]} marks Its row first, then its bar and any thumbnails.
 */

const INPUT_NOUNS = {
	key_presses: ['key press', 'key presses'], key_releases: ['key release'], button_presses: ['button press', 'button presses'],
	button_releases: ['button release'], motions: ['pointer motion'], sent_events: ['event sent to a window', 'events sent to a window'],
};

export const [facts] = data('facts');
/** @type {Json} */
export const record = facts.record ?? {};
const entries = data('entry');
export const began = Date.parse(record.started_at) || Date.parse(entries[0]?.time) || 0;

/** @type {(part: Part) => boolean} */
export const isInput = (part) => part.entry.phase === 'intent' && part.ending.outcome !== 'refused';
/** @type {(part: Part) => boolean} */
export const isCapture = (part) => part.entry.action === 'screenshot' && Boolean(part.entry.screenshot);
/** @type {(part: Part) => boolean} */
export const isEnding = (part) => ['play', 'replay'].includes(part.entry.action);

/** @type {(counts: Json) => string} */
export const inputWording = (counts) =>
	listed(Object.entries(INPUT_NOUNS).flatMap(([kind, [noun, plural]]) => (counts?.[kind] ? [count(counts[kind], noun, plural)] : [])));

/** @type {(parameters: Json) => string} */
function clickName({ button = 1, count: times = 1 }) {
	const side = button === 1 ? '' : ({ 2: 'middle', 3: 'right' }[Number(button)] ?? `button ${button}`);

	return [times === 1 ? '' : ({ 2: 'double', 3: 'triple' }[Number(times)] ?? `${times}-fold`), side, 'click'].filter(Boolean).join(' ');
}

/** @type {(part: Part) => string} */
export function describe({ entry: { action, parameters, screenshot, result, duration_ms: took, error } }) {
	const { text, secret, keys, motion, x, y, to_x: toX, to_y: toY, node, condition, direction, name, program, script, selection, message } = parameters ?? {};

	if (action === 'unaccounted-input') return `unaccounted input: ${inputWording(result)}`;
	if (action === 'takeover' && !error) return 'a person takes over';
	if (action === 'handback') return `handed back after ${duration(took ?? 0)}`;
	return [
		action === 'mouse-click' ? clickName(parameters ?? {}) : action,
		['down', 'up'].includes(motion) && motion, condition, direction, name, script, screenshot?.name, secret && '(secret)', message,
		typeof text === 'string' && JSON.stringify(text.slice(0, 200)),
		x !== undefined && `${x},${y}`, toX !== undefined && `→ ${toX},${toY}`,
		node && ['on', node.role, node.name && JSON.stringify(node.name)].filter(Boolean).join(' '), condition && (selection?.title ?? selection?.kind), ...[keys, program].flat(),
	].filter(Boolean).join(' ').slice(0, 300);
}

/** @returns {Part[]} */
function gatherParts() {
	const outcomes = new Map(entries.filter((entry) => entry.phase === 'outcome').map((entry) => [entry.attempt_id, entry]));
	const late = record.script_ending ? [{ ...record.script_ending, seq: entries.length + 1, phase: 'late' }] : [];
	// A late ending corrects the one that was logged before the program's own failure was known.
	const corrected = late.length ? entries.findLast((entry) => entry.action === late[0].action && entry.by !== 'operator') : undefined;

	return [...entries, ...late].filter((entry) => entry.phase !== 'outcome' && entry !== corrected).map((entry, index) => {
		const ending = entry.phase === 'intent' ? (outcomes.get(entry.attempt_id) ?? { outcome: 'unfinished' }) : entry;
		const end = (Date.parse(ending.time ?? entry.time) || began) - began;

		return { entry, ending, index, end, start: Math.max(0, end - (Number(ending.duration_ms) || 0)) };
	});
}

export const parts = gatherParts();

/** The record leaves a text out of a script's line, and has it in the entry unless it was secret. @type {(own: Part[]) => string} */
function lineWording(own) {
	const { text } = own[0].entry.script;
	const given = own.map((part) => ({ ...part.entry.parameters, ...part.ending.result?.disclosed }));
	const typed = given.findLast((asked) => typeof asked.text === 'string' && !asked.condition)?.text;
	const keys = own.length === 1 || own[0].entry.action === 'key' ? given[0].keys : undefined;
	const known = typed === undefined ? keys && [keys].flat().join(' ') : JSON.stringify(typed.slice(0, 200));

	return known && String(text).endsWith(' ...') ? `${text.slice(0, -3)}${known}` : String(text);
}

/** Whether it is one of the pictures that a wait stores when its time is up. @type {(part: Part, last: Step | undefined) => boolean} */
const illustrates = ({ entry }, last) => Boolean(last?.parts[0].entry.action === 'wait' && last.parts[0].ending.error &&
	(['difference', 'reference'].includes(entry.action) || /^\d+-timeout$/.test(entry.screenshot?.name)));

/** @returns {Step[]} */
function groupParts() {
	/** @type {Step[]} */
	const grouped = [];
	/** @type {Step | undefined} */
	let current;

	for (const part of parts) {
		const line = part.entry.script?.line;
		const joined = line === undefined ? illustrates(part, grouped.at(-1)) && grouped.at(-1) : current?.line === line && current;

		if (joined) joined.parts.push(part);
		else grouped.push({ parts: [part], line, number: '', words: '', error: undefined, trouble: '', marks: [] });
		if (line !== undefined || isEnding(part)) current = joined || grouped.at(-1);
	}
	return grouped;
}

/** @param {Step} step */
function judge(step) {
	const [{ entry }] = step.parts;

	step.words = entry.script ? lineWording(step.parts) : describe(step.parts[0]);
	step.error = step.parts.map((part) => part.ending).find((ending) => ending.error || ending.outcome === 'unfinished');
	if (step.error) step.trouble = step.error.outcome === 'failed-or-partial' && !entry.script?.tolerated ? 'bad' : 'warn';
	if (entry.action === 'unaccounted-input') step.trouble = 'warn';
}

/**
 * Moves a script's failure from its ending to the line that failed, so that it counts once.
 * A record from before steps had lines has the failure in the last step that went wrong.
 * @type {(ending: Step, earlier: Step[]) => Step} Returns the step that now has it.
 */
function blame(ending, earlier) {
	const { line, command, script } = ending.parts[0].entry.parameters ?? {};
	const numbered = earlier.some((step) => step.line !== undefined);
	const last = earlier.findLast((step) => (numbered ? step.line !== undefined : !step.parts[0].entry.screenshot));
	const culprit = (numbered ? last?.line === line : last?.error) && last ? last : ending;

	Object.assign(culprit, { error: ending.error, trouble: 'bad', line });
	if (culprit === ending) ending.words = command ?? ending.words;
	else Object.assign(ending, { error: undefined, trouble: '', words: `${script} ends at line ${line}` });
	return culprit;
}

export const steps = groupParts();
/** The step that failed the script. @type {Step | undefined} */
export let failedStep;

steps.forEach(judge);
steps.forEach((step, index) => {
	if (isEnding(step.parts[0]) && step.error) failedStep = blame(step, steps.slice(0, index));
	else if (isEnding(step.parts[0])) step.words = `${step.parts[0].entry.parameters?.script} passed`;
});
const scripted = steps.some((step) => step.parts[0].entry.script);

steps.forEach((step, index) => { step.number = String(scripted ? (step.line ?? '') : index + 1); });
