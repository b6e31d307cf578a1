// Builds the report from the data that record-report has put in the page. Whatever comes from the
// record becomes a text node, and nothing else.
'use strict';

/**
 * @typedef {Record<string, any>} Json
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {object} Step
 * @property {Json} entry An intent or an observation.
 * @property {Json} ending Its outcome; or the observation again.
 * @property {number} start In milliseconds since the epoch.
 * @property {string} words
 * @property {'' | 'warn' | 'bad'} trouble
 * @property {HTMLElement[]} marks Its row first, then its bar and any thumbnail.
 */

const SHOWN_TEXT = 20000;
// Control characters, and those that would reorder what follows them.
// eslint-disable-next-line no-control-regex
const ACTIVE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @type {(name: string) => Json[]} */
const data = (name) => Array.from(document.querySelectorAll(`script.${name}`), (script) => JSON.parse(script.textContent ?? ''));
/** @param {unknown} text */
const inert = (text) => String(text).replace(ACTIVE, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`);
/** @param {number} ms */
const duration = (ms) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
/** @type {(number: number, noun: string) => string} */
const count = (number, noun) => `${number} ${noun}${number === 1 ? '' : 's'}`;
/** @type {(value: unknown) => value is Json} */
const isObject = (value) => typeof value === 'object' && value !== null;

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function make(tag, className, ...children) {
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
const headed = (tag, parts) =>
	Object.entries(parts).flatMap(([name, value]) => (value === undefined || value === null ? [] : [make(tag, '', name), make('div', '', tree(value))]));

/** @type {(entry: Json) => string} */
function describe({ action, parameters, screenshot }) {
	const { text, secret, keys, motion, x, y, to_x: toX, to_y: toY, node, condition, direction, name, program, script, line, selection } = parameters ?? {};

	return [
		action, ['down', 'up'].includes(motion) && motion, condition, direction, name, script, screenshot?.name, secret && '(secret)', line && `line ${line}`,
		typeof text === 'string' && JSON.stringify(text.slice(0, 200)),
		x !== undefined && `${x},${y}`, toX !== undefined && `→ ${toX},${toY}`,
		node?.role, node?.name, condition && (selection?.title ?? selection?.kind), ...[keys, program].flat(),
	].filter(Boolean).join(' ').slice(0, 300);
}

/** @type {(entries: Json[]) => Step[]} */
function gatherSteps(entries) {
	const outcomes = new Map(entries.filter((entry) => entry.phase === 'outcome').map((entry) => [entry.attempt_id, entry]));

	return entries.filter((entry) => entry.phase !== 'outcome').map((entry) => {
		const ending = entry.phase === 'intent' ? (outcomes.get(entry.attempt_id) ?? { outcome: 'unfinished' }) : entry;
		const failed = ending.outcome === 'failed-or-partial' || (ending.error && ['play', 'replay'].includes(entry.action));

		return {
			entry, ending, marks: [], words: describe(entry),
			start: (Date.parse(ending.time ?? entry.time) || 0) - (Number(ending.duration_ms) || 0),
			trouble: failed ? 'bad' : ending.error || ending.outcome === 'unfinished' ? 'warn' : '',
		};
	});
}

const [{ verdict, record: stored, logs }] = data('facts');
const record = stored ?? {};
const provenance = record.provenance ?? {};
const entries = data('entry');
const lateEnding = stored?.script_ending;
const steps = gatherSteps(lateEnding ? [...entries, { ...lateEnding, seq: entries.length + 1, phase: 'late' }] : entries);
const began = Date.parse(record.started_at) || steps[0]?.start || 0;
const span = Math.max(1, (Date.parse(record.ended_at) || Date.parse(steps.at(-1)?.ending.time) || 0) - began);
let chosen = -1;

/** @type {(step: Step) => HTMLElement | null} */
const pixelsOf = (step) => document.getElementById(`png-${step.ending.result?.png_sha256}`);
/** @type {(step: Step) => string} */
const sourceOf = (step) => `data:image/png;base64,${pixelsOf(step)?.textContent}`;
/** @type {(step: Step) => boolean} */
const isCapture = (step) => step.entry.action === 'screenshot' && Boolean(step.entry.screenshot);
/** @type {(step: Step) => boolean} */
const isInput = (step) => step.entry.phase === 'intent' && step.ending.outcome !== 'refused';

/**
 * Lays a box or a point of one step's target over another step's picture, if that shows the place.
 * @type {(className: string, box: Partial<Box> | undefined, step: Step, shot: Step) => HTMLElement[]}
 */
function overlay(className, box, step, shot) {
	const from = step.entry.target?.geometry;
	const to = shot.entry.target?.geometry;
	const region = shot.ending.result?.region;

	if (box?.x === undefined || box.y === undefined || !from || !to || !region || from.screen !== to.screen) return [];
	const mark = make('span', className);

	mark.style.left = `${(100 * (from.x + box.x - to.x - region.x + (box.width ? 0 : 0.5))) / region.width}%`;
	mark.style.top = `${(100 * (from.y + box.y - to.y - region.y + (box.width ? 0 : 0.5))) / region.height}%`;
	if (box.width && box.height) {
		mark.style.width = `${(100 * box.width) / region.width}%`;
		mark.style.height = `${(100 * box.height) / region.height}%`;
	}
	return [mark];
}

/** @type {(caption: string, shot: Step, step: Step, showsEffect: boolean) => HTMLElement} */
function figure(caption, shot, step, showsEffect) {
	const { result, outcome } = step.ending;
	const asked = step.entry.parameters ?? {};
	const { withheld, expires_at: expires } = shot.entry.screenshot;
	const whole = make('figure', '', make('figcaption', '', `${caption} · step ${shot.entry.seq} · ${shot.entry.screenshot.name}`));

	if (!pixelsOf(shot)) {
		whole.append(make('pre', '', withheld ? 'This picture was left out of the export.' : expires ? 'This picture has expired.' : 'This picture is missing, or was changed.'));
		return whole;
	}
	const image = Object.assign(new Image(), { src: sourceOf(shot), alt: inert(`${caption}: ${shot.entry.target?.title ?? 'the screen'}`) });
	const points = step.entry.action.startsWith('mouse') ? [asked.x === undefined || outcome === 'succeeded' ? result?.pointer : asked, asked.to_x === undefined ? undefined : asked] : [];

	image.addEventListener('click', () => whole.classList.toggle('full'));
	whole.append(make('div', 'frame', image,
		...overlay('area', showsEffect ? (result?.changed ?? result?.match) : undefined, step, shot),
		...points.flatMap((point) => overlay('point', point && { x: point.x, y: point.y }, step, shot))));
	return whole;
}

/** The last picture before a step, and those that follow it before any more input. @param {number} index */
function figuresFor(index) {
	const step = steps[index];

	if (step.entry.screenshot) return [figure(step.entry.action === 'difference' ? 'Difference, in red' : 'Captured', step, step, false)];
	const before = steps.slice(0, index).findLast(isCapture);
	const nextInput = steps.findIndex((other, at) => at > index && isInput(other));
	const later = steps.slice(index + 1, nextInput < 0 ? undefined : nextInput);
	const after = later.find(isCapture);
	const next = after && steps[steps.indexOf(after) + 1];

	return [
		...(before && (isInput(step) || !after) ? [figure('Last picture before', before, step, false)] : []),
		...(after ? [figure('After', after, step, true)] : []),
		...(step.trouble && next?.entry.action === 'difference' ? [figure('Difference, in red', next, step, false)] : []),
	];
}

/** @param {number} index */
function choose(index) {
	const step = steps[index];

	if (!step) return;
	for (const [one, on] of /** @type {[Step | undefined, boolean][]} */ ([[steps[chosen], false], [step, true]])) {
		one?.marks.forEach((mark) => mark.classList.toggle('chosen', on));
		one?.marks[0].setAttribute('aria-selected', String(on));
	}
	chosen = index;
	byId('list').setAttribute('aria-activedescendant', step.marks[0].id);
	step.marks[0].scrollIntoView({ block: 'nearest' });
	(steps.slice(index).find((other) => other.marks[2]) ?? step).marks[2]?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
	const { entry, ending } = step;
	const took = ending.duration_ms === undefined ? '' : `, in ${duration(ending.duration_ms)}`;

	byId('detail').replaceChildren(
		make('h2', '', `${entry.seq}. ${step.words}`),
		make('p', 'faint', `${entry.action === 'wait' && ending.error ? 'not met' : ending.outcome ?? 'noted'}${took} · at ${duration(Math.max(0, step.start - began))} · ${entry.time}`),
		...(entry.phase === 'late' ? [make('p', 'faint', 'The session had ended by now, so this is in its run record and not in its log.')] : []),
		...(ending.error ? [make('p', `banner ${step.trouble}`, `${ending.error}: ${ending.message}`)] : []),
		make('div', 'pictures', ...figuresFor(index)),
		...headed('h3', { Asked: entry.parameters, Target: entry.target, Result: ending.result }));
	history.replaceState(null, '', `#step-${Number(entry.seq)}`);
}

/** Moves by so many of the steps that are listed and wanted. @type {(by: number, wanted?: (step: Step) => unknown) => void} */
function move(by, wanted = () => true) {
	const open = steps.flatMap((step, index) => (!step.marks[0].hidden && wanted(step) && (by > 0 ? index > chosen : index < chosen) ? [index] : []));

	choose(by > 0 ? open[Math.min(by, open.length) - 1] : open[Math.max(0, open.length + by)]);
}

function filter() {
	const sought = byId('search').value.toLowerCase();

	for (const step of steps)
		step.marks[0].hidden = (byId('problems').checked && !step.trouble) ||
			!`${step.words} ${step.entry.target?.title ?? ''} ${step.ending.error ?? ''} ${step.ending.message ?? ''}`.toLowerCase().includes(sought);
}

// Only the thumbnails in view are decoded.
/** @type {Map<Element, Step>} */
const thumbnails = new Map();
const inView = new IntersectionObserver((changes) => {
	for (const { target, isIntersecting } of changes) {
		if (isIntersecting) target.setAttribute('src', sourceOf(/** @type {Step} */ (thumbnails.get(target))));
		else target.removeAttribute('src');
	}
}, { root: byId('film'), rootMargin: '0px 400px' });

/** @type {(step: Step, index: number) => void} */
function addStep(step, index) {
	const { entry, ending, trouble } = step;
	const row = make('li', trouble, make('span', 'number faint', `${entry.seq}`), make('span', 'what', step.words),
		make('span', trouble ? '' : 'faint', trouble ? (ending.error ?? ending.outcome) : ending.duration_ms === undefined ? '' : duration(ending.duration_ms)));
	const bar = make('span', trouble);

	row.id = `row-${index}`;
	row.setAttribute('role', 'option');
	bar.style.left = `${(100 * (step.start - began)) / span}%`;
	bar.style.width = `${(100 * (ending.duration_ms ?? 0)) / span}%`;
	step.marks.push(row, bar);
	byId('list').append(row);
	byId('timeline').append(bar);
	if (entry.screenshot && pixelsOf(step)) {
		const thumbnail = byId('film').appendChild(new Image());

		thumbnails.set(thumbnail, step);
		inView.observe(thumbnail);
		step.marks.push(thumbnail);
	}
	for (const mark of step.marks) {
		mark.title = inert(step.words);
		mark.addEventListener('click', () => choose(index));
	}
}

const tabs = Array.from(byId('tabs').querySelectorAll('button'));

/** @param {HTMLElement} tab */
function show(tab) {
	for (const other of tabs) {
		other.setAttribute('aria-current', String(other === tab));
		byId(other.dataset.panel ?? '').hidden = other !== tab;
	}
	byId(tab === tabs[0] ? 'list' : (tab.dataset.panel ?? '')).focus();
}

/** @param {KeyboardEvent} event */
function takeKey(event) {
	const browsing = !byId('steps').hidden && event.target !== byId('detail');
	/** @type {Record<string, () => void>} */
	const commands = event.target === byId('search') ? { Enter: () => { show(tabs[0]); move(1); }, ArrowDown: () => show(tabs[0]) } : {
		...Object.fromEntries(tabs.map((tab, index) => [index + 1, () => show(tab)])),
		'/': () => { show(tabs[0]); byId('search').focus(); },
		j: () => move(1), k: () => move(-1),
		n: () => move(1, (step) => step.trouble), p: () => move(-1, (step) => step.trouble),
		...(browsing && {
			ArrowDown: () => move(1), ArrowUp: () => move(-1), PageDown: () => move(20), PageUp: () => move(-20),
			End: () => move(Infinity), Home: () => move(-Infinity),
			ArrowRight: () => move(1, (step) => step.marks[2]), ArrowLeft: () => move(-1, (step) => step.marks[2]),
		}),
	};

	if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(commands, event.key)) return;
	event.preventDefault();
	commands[event.key]();
}

function fillHeader() {
	const troubled = steps.filter((step) => step.trouble).length;
	const script = steps.findLast((step) => ['play', 'replay'].includes(step.entry.action));
	const failure = script?.ending.error ? `${script.words} failed: ${script.ending.message}` : record.failure?.message;
	const bag = !verdict.bag ? '' : !verdict.bag.signed ? ' It is a bag, and is not signed.' :
		verdict.bag.signer ? ` It is a bag, signed by ${verdict.bag.signer}.` : ' It is a signed bag, but whose key that is was not checked.';

	document.title = inert(`${record.session}, generation ${record.generation} · xwitness`);
	byId('title').textContent = inert([provenance.configuration?.program].flat().join(' '));
	byId('summary').textContent = inert([
		`${record.session}, generation ${record.generation}`, record.status, record.started_at, duration(span), count(steps.length, 'step'),
		count(steps.filter(isCapture).length, 'picture'), `${troubled} refused or failed`,
	].join(' · '));
	byId('verdict').classList.add(!verdict.verified ? 'bad' : verdict.ended ? 'good' : 'warn');
	byId('verdict').textContent = inert(!verdict.verified ? `Not verified: ${verdict.message}` :
		`The record verified when this page was made${verdict.ended ? '' : ', but the session had not ended'}.${bag}`);
	byId('failure').textContent = inert(failure ?? '');
	byId('failure').hidden = !failure;
}

function fillSections() {
	const { sandbox, x_sandbox: server, bus_sandbox: bus, x_server: display, network, forward, configuration, execution, ...rest } = provenance;
	const files = [execution?.files ?? []].flat().map((file) => [`${file?.role} ${file?.name}`, `${file?.sha256}  ${file?.path ?? ''}`]);

	for (const [name, text] of Object.entries(logs))
		if (text || name === 'guest') byId('logs').append(make('h2', '', name), make('pre', '', text.replaceAll('\r\n', '\n') || 'It wrote nothing.'));
	byId('sandbox').append(...headed('h2', { 'The guest, as the kernel reported it': sandbox, Network: network, 'Forwarded ports': forward,
		'The display': display, "The X server's sandbox": server, "The bus's sandbox": bus }));
	byId('provenance').append(...headed('h2', { Configuration: configuration, 'Files, as they ran': Object.fromEntries(files), Other: rest }));
	byId('shutdown').append(...headed('h2', { 'The generation': Object.fromEntries(Object.entries(record).filter(([key]) => key !== 'provenance')) }));
	byId('verification').append(...headed('h2', { 'What xwitness verify said': verdict }));
}

/** The step in the address; else the one that failed the script; else the first that went wrong. */
function firstChoice() {
	const linked = steps.findIndex((step) => location.hash === `#step-${step.entry.seq}`);
	const ended = steps.at(-1)?.trouble === 'bad';

	return linked >= 0 ? linked : Math.max(0, ended && steps.slice(0, -1).some((step) => step.trouble) ?
		steps.slice(0, -1).findLastIndex((step) => step.trouble) : steps.findIndex((step) => step.trouble));
}

fillHeader();
fillSections();
steps.forEach(addStep);
tabs.forEach((tab) => tab.addEventListener('click', () => show(tab)));
byId('search').addEventListener('input', filter);
byId('problems').addEventListener('change', filter);
document.addEventListener('keydown', takeKey);
show(tabs[0]);
byId('detail').append(make('p', 'faint', 'Nothing was done in this session.'));
choose(firstChoice());
