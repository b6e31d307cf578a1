// The report's list of steps, its scrubber and its keys. record-report joins the modules into one
// script by dropping their import lines and the word export, so no two may declare the same name.
import { enlarge, figuresOf, pixelsOf, sourceOf, zoomKeys } from './figures.js';
import { frames } from './frames.js';
import { fillSections } from './sections.js';
import { began, describe, failedStep, isCapture, isEnding, parts, record, steps } from './steps.js';
import { byId, count, duration, headed, inert, make } from './text.js';
import { momentView, viewsOf } from './views.js';

/**
 * @typedef {import('./frames.js').Frame} Frame
 * @typedef {import('./steps.js').Part} Part
 * @typedef {import('./steps.js').Step} Step
 */

const span = Math.max(1, Date.parse(record.ended_at) - began || parts.at(-1)?.end || 0);
const tabs = Array.from(byId('tabs').querySelectorAll('button'));
let chosen = -1;
// Pictures take a while to rebuild, and only the newest request may fill the pane.
let requests = 0;
let playing = 0;

/** @type {(step: Step) => number} */
const lengthOf = (step) => Math.max(...step.parts.map((part) => part.end)) - step.parts[0].start;
/** @type {(step: Step) => boolean} */
const hasPicture = (step) => step.parts.some((part) => part.entry.screenshot);

/** @type {(step: Step) => string} */
function outcomeOf({ parts: [{ entry, ending }], error, trouble }) {
	if (error && entry.script?.tolerated && trouble !== 'bad') return 'failed, which the script allows';
	if (error) return entry.action === 'wait' && trouble !== 'bad' ? 'not met' : trouble === 'bad' ? 'failed' : error.outcome;
	return ending.outcome ?? 'noted';
}

/** @type {(part: Part) => Node[]} */
const fieldsOf = ({ entry, ending }) => headed('h3', { Asked: entry.parameters, Target: entry.target, Result: ending.result, Approval: entry.approval });

/** @type {(step: Step) => Node[]} */
function account(step) {
	const [first] = step.parts;
	const { entry } = first;
	const circumstances = [
		entry.script && step.parts.length === 1 && describe(first), outcomeOf(step), lengthOf(step) && duration(lengthOf(step)), `at ${duration(first.start)}`,
		entry.by && `by the ${entry.by}`, entry.call_id && `call ${entry.call_id}`, entry.phase === 'late' ? 'noted after the log had closed' : `log entry ${entry.seq}`, entry.time,
	];

	return [
		make('h2', '', step.line === undefined ? `${step.number && `${step.number}. `}${step.words}` : `Line ${step.line}: ${step.words}`),
		make('p', 'faint', circumstances.filter(Boolean).join(' · ')),
		...(step.error?.error ? [make('p', `banner ${step.trouble}`, `${step.error.error}: ${step.error.message}`)] : []),
		Object.assign(make('div', '', ...byId('views')?.childNodes ?? []), { id: 'views' }),
		...(step.parts.length === 1 ? fieldsOf(first) : step.parts.map((part) =>
			make('details', '', make('summary', '', `${describe(part)} · ${part.ending.error ?? part.ending.outcome ?? 'noted'}`), ...fieldsOf(part)))),
	];
}

/** @param {Frame} frame */
function placeScrubber(frame) {
	byId('position').value = String(frame.index);
	byId('moment').textContent = `${duration(frame.at)} · ${frame.index + 1} of ${frames.length}`;
}

/** The last step's pictures stay until the new ones are ready, but never with a mark. @param {import('./views.js').View[][]} rows */
async function showViews(rows) {
	const request = ++requests;

	byId('views').setAttribute('aria-busy', 'true');
	byId('views').querySelectorAll('.point, .area').forEach((mark) => mark.remove());
	// With a key held down, most requests are overtaken before their work has begun.
	await new Promise((resolve) => { setTimeout(resolve); });
	const figures = request === requests ? await figuresOf(rows) : [];

	if (request !== requests) return;
	byId('views').replaceChildren(...figures);
	byId('views').setAttribute('aria-busy', 'false');
}

/** Scrolls only the list, since in a narrow window the page itself scrolls too. @param {HTMLElement} row */
function reveal(row) {
	const list = byId('list');

	list.scrollTop = Math.max(Math.min(list.scrollTop, row.offsetTop), row.offsetTop + row.offsetHeight - list.clientHeight);
}

/** @param {number} index */
function select(index) {
	const step = steps[index];

	for (const [one, on] of /** @type {[Step | undefined, boolean][]} */ ([[steps[chosen], false], [step, true]])) {
		one?.marks.forEach((mark) => mark.classList.toggle('chosen', on));
		one?.marks[0].setAttribute('aria-selected', String(on));
	}
	chosen = index;
	byId('list').setAttribute('aria-activedescendant', step.marks[0].id);
	if (!step.marks[0].hidden) reveal(step.marks[0]);
	const thumbnail = steps.slice(index).find((other) => other.marks[2])?.marks[2];

	if (thumbnail) byId('film').scrollLeft = thumbnail.offsetLeft - byId('film').clientWidth / 2;
	byId('detail').replaceChildren(...account(step));
	byId('detail').scrollTop = 0;
}

function pause() {
	clearTimeout(playing);
	playing = 0;
	byId('play').textContent = 'Play';
}

/** @param {number} index */
function choose(index) {
	const step = steps[index];

	if (!step) return;
	const rows = viewsOf(step);
	const frame = rows.flat().find((view) => view.frame)?.frame;

	pause();
	select(index);
	if (frame) placeScrubber(frame);
	showViews(rows);
	history.replaceState(null, '', `#step-${Number(step.parts[0].entry.seq)}`);
}

/** Shows one frame of the trace, beside the step that was under way. @param {number} index */
async function scrub(index) {
	const frame = frames[index];

	if (!frame) return;
	const during = Math.max(0, steps.findLastIndex((step) => step.parts[0].start <= frame.at));

	if (steps.length && during !== chosen) select(during);
	placeScrubber(frame);
	await showViews([[momentView(frame, steps[during])]]);
}

/** At the session's own pace, but for long stillness. @param {number} index */
function playFrom(index) {
	const timer = playing = setTimeout(async () => {
		await scrub(index);
		if (playing === timer && index + 1 < frames.length) playFrom(index + 1);
		else if (playing === timer) pause();
	}, playing ? Math.min(1000, Math.max(60, frames[index].at - frames[index - 1].at)) : 0);

	byId('play').textContent = 'Pause';
}

/** @param {number} by */
function nudge(by) {
	pause();
	scrub(Number(byId('position').value) + by);
}

/** @type {(step: Step) => boolean} */
const isListed = (step) => !step.marks[0].hidden;

/** Moves by so many of the steps that are listed and wanted. @type {(by: number, wanted?: (step: Step) => unknown) => void} */
function move(by, wanted = () => true) {
	const open = steps.flatMap((step, index) => (isListed(step) && wanted(step) && (by > 0 ? index > chosen : index < chosen) ? [index] : []));

	choose(by > 0 ? open[Math.min(by, open.length) - 1] : open[Math.max(0, open.length + by)]);
}

/** The next match; after the last, the first. */
function findNext() {
	const next = steps.findIndex((step, index) => index > chosen && isListed(step));

	choose(next < 0 ? steps.findIndex(isListed) : next);
}

/** @type {(step: Step) => string} */
const searchable = (step) => [step.words, step.error?.message, ...step.parts.flatMap((part) =>
	[describe(part), part.entry.action, part.entry.target?.title, part.entry.call_id, part.entry.by, part.ending.error])].filter(Boolean).join(' ').toLowerCase();

function filter() {
	const sought = byId('search').value.toLowerCase();

	for (const step of steps) step.marks[0].hidden = (byId('problems').checked && !step.trouble) || !searchable(step).includes(sought);
	const found = steps.filter(isListed).length;

	byId('matches').hidden = !sought && !byId('problems').checked;
	byId('matches').textContent = found ? `${count(found, 'step matches', 'steps match')}.` : 'No step matches.';
}

// Only the thumbnails in view are decoded.
/** @type {Map<Element, Part>} */
const thumbnails = new Map();
const inView = new IntersectionObserver((changes) => {
	for (const { target, isIntersecting } of changes) {
		if (isIntersecting) target.setAttribute('src', sourceOf(/** @type {Part} */ (thumbnails.get(target))));
		else target.removeAttribute('src');
	}
}, { root: byId('film'), rootMargin: '0px 400px' });

/** @type {(step: Step, index: number) => void} */
function addStep(step, index) {
	const { trouble, error, parts: [{ entry, start }] } = step;
	const row = make('li', trouble, make('span', 'number faint', step.number), make('span', 'what', step.words),
		...(entry.by ? [make('span', 'tag', entry.by)] : []),
		make('span', error ? '' : 'faint', error ? (error.error ?? error.outcome) : lengthOf(step) ? duration(lengthOf(step)) : ''));
	const bar = make('span', trouble);

	row.id = `row-${index}`;
	row.setAttribute('role', 'option');
	bar.style.left = `${(100 * start) / span}%`;
	bar.style.width = `${(100 * lengthOf(step)) / span}%`;
	step.marks.push(byId('list').appendChild(row), byId('timeline').appendChild(bar));
	// The scrubber takes the place of the strip of pictures.
	for (const part of frames.length ? [] : step.parts.filter((own) => own.entry.screenshot && pixelsOf(own))) {
		const thumbnail = byId('film').appendChild(new Image());

		thumbnails.set(thumbnail, part);
		inView.observe(thumbnail);
		step.marks.push(thumbnail);
	}
	for (const mark of step.marks) {
		mark.title = inert(step.words);
		mark.addEventListener('click', () => choose(index));
	}
}

/** @param {HTMLElement} tab */
function show(tab) {
	for (const other of tabs) {
		other.setAttribute('aria-current', String(other === tab));
		byId(other.dataset.panel ?? '').hidden = other !== tab;
	}
	byId(tab === tabs[0] ? 'list' : (tab.dataset.panel ?? '')).focus({ preventScroll: true });
}

/** @type {(target: EventTarget | null) => Record<string, () => void>} */
function keysFor(target) {
	const onSteps = !byId('steps').hidden;
	const browsing = onSteps && target !== byId('position') && !(target instanceof Node && byId('detail').contains(target));

	if (target === byId('search')) return { Enter: findNext, ArrowDown: () => show(tabs[0]) };
	return {
		...Object.fromEntries(tabs.map((tab, index) => [index + 1, () => show(tab)])),
		'/': () => { show(tabs[0]); byId('search').select(); byId('search').focus(); },
		...(onSteps && {
			j: () => move(1), k: () => move(-1), z: () => enlarge(0), ',': () => nudge(-1), '.': () => nudge(1),
			n: () => move(1, (step) => step.trouble), p: () => move(-1, (step) => step.trouble),
		}),
		...(browsing && {
			ArrowDown: () => move(1), ArrowUp: () => move(-1), PageDown: () => move(20), PageUp: () => move(-20),
			End: () => move(Infinity), Home: () => move(-Infinity), ArrowRight: () => move(1, hasPicture), ArrowLeft: () => move(-1, hasPicture),
		}),
	};
}

/** @param {KeyboardEvent} event */
function takeKey(event) {
	const commands = zoomKeys() ?? keysFor(event.target);

	if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(commands, event.key)) return;
	event.preventDefault();
	commands[event.key]();
}

function fillSummary() {
	const problems = steps.filter((step) => step.error);
	const allowed = problems.filter((step) => step.trouble !== 'bad' && step.parts[0].entry.script?.tolerated).length;
	const dropped = frames.reduce((sum, frame) => sum + frame.dropped, 0);
	const takeovers = parts.filter(({ entry }) => entry.action === 'takeover' && !entry.error).length;

	byId('summary').textContent = inert([
		count(steps.filter((step) => step.number && (step.error || !isEnding(step.parts[0]))).length, 'step'),
		`${problems.length - allowed} failed`, allowed && `${allowed} allowed to fail`, takeovers && count(takeovers, 'takeover'),
		frames.length && `${count(frames.filter((frame) => frame.patches.length).length, 'frame')}${dropped ? ` (${dropped} dropped)` : ''}`,
		count(parts.filter(isCapture).length, 'picture'), duration(span), record.started_at, `${record.session}, generation ${record.generation}`,
	].filter(Boolean).join(' · '));
}

/** The step that has the log's entry, or the script's line, that the address names; or -1. */
function linkedStep() {
	const [, kind, number] = /^#(step|line)-(\d+)$/.exec(location.hash) ?? [];

	return steps.findIndex((step) => (kind === 'line' ? step.line === Number(number) :
		step.parts.some((part) => [part.entry.seq, part.ending.seq].includes(Number(number)))));
}

/** In a script that passed, nothing that went wrong mattered. */
function firstChoice() {
	if (linkedStep() >= 0) return linkedStep();
	return Math.max(0, failedStep ? steps.indexOf(failedStep) : steps.findIndex((step) => step.trouble && !step.parts[0].entry.script));
}

byId('still').remove();
byId('tabs').hidden = byId('main').hidden = false;
byId('scrubber').hidden = !frames.length;
byId('position').max = String(frames.length - 1);
fillSummary();
fillSections();
steps.forEach(addStep);
tabs.forEach((tab) => tab.addEventListener('click', () => show(tab)));
byId('search').addEventListener('input', filter);
byId('problems').addEventListener('change', filter);
byId('position').addEventListener('input', () => nudge(0));
byId('play').addEventListener('click', () => (playing ? pause() : playFrom((Number(byId('position').value) + 1) % frames.length)));
document.addEventListener('keydown', takeKey);
addEventListener('hashchange', () => {
	if (linkedStep() < 0) return;
	show(tabs[0]);
	choose(linkedStep());
});
show(tabs[0]);
byId('detail').append(make('p', 'faint', 'Nothing was done in this session.'), Object.assign(make('div', ''), { id: 'views' }));
if (steps.length) choose(firstChoice());
else scrub(frames.length - 1);
