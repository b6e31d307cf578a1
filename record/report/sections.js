// The sections beside the steps. Each says plainly what its fields come to, and then has them all.
import { frames, traceLines } from './frames.js';
import { facts, inputWording, parts, record } from './steps.js';
import { byId, count, duration, headed, listed, make } from './text.js';

/** @typedef {import('./text.js').Json} Json */

const provenance = record.provenance ?? {};
const configuration = provenance.configuration ?? {};

/** @type {(sentences: unknown[]) => HTMLElement[]} */
const plainly = (sentences) => sentences.filter(Boolean).map((sentence) => make('p', 'plainly', String(sentence)));

/** The proxy's log has a line for each request: time, verdict, host, port and address. @returns {Json} */
function hostsAsked() {
	/** @type {Map<string, number>} */
	const times = new Map();

	for (const [, verdict, host, port] of String(facts.logs.network ?? '').matchAll(/^\S+ (allowed|refused\S*) (\S+) (\S+)/gm)) {
		const key = `${host}:${port} ${verdict === 'refused-address' ? 'refused for its address' : verdict}`;

		times.set(key, (times.get(key) ?? 0) + 1);
	}
	return Object.fromEntries(Array.from(times, ([key, number]) => [key, count(number, 'request')]));
}

function networkSentence() {
	const others = (provenance.sandbox.interfaces ?? []).filter((/** @type {string} */ name) => name !== 'lo');
	const ways = [
		others.length && `the private ${others.length === 1 ? 'interface' : 'interfaces'} ${listed(others)}`,
		configuration.forward?.length && `port ${listed(configuration.forward.map(String))} of the host's loopback`,
		configuration.allow_hosts?.length && `${listed(configuration.allow_hosts)}, through a proxy`,
	].filter(Boolean);

	if (provenance.sandbox.default_route) return 'It had a default route.';
	return ways.length ? `It had no route out, and could reach only ${ways.join('; and ')}.` : 'It had no network but its own loopback.';
}

function sandboxSentences() {
	const { sandbox } = provenance;

	if (!sandbox) return ['The session ended before its sandbox was examined, so nothing is known of it.'];
	const capable = Object.entries(sandbox.capabilities ?? {}).some(([set, bits]) => set !== 'bounding' && /[^0]/.test(bits));
	const [readable, writable] = [configuration.read_only ?? [], configuration.read_write ?? []];

	return [
		`The program ran as user ${sandbox.host_uid} of the host, ${capable ? 'with some' : 'with no'} capabilities, and ${sandbox.seccomp_filter ? 'under' : 'without'} a filter of system calls. ` +
			`It had ${count(sandbox.own_namespaces?.length ?? 0, 'namespace')} of its own. The kernel reported this before the program began.`,
		`It could read the system's programs${readable.length ? ` and ${listed(readable)}` : ''}. ` +
			`It could write its own working folder and scratch space${writable.length ? `, and ${listed(writable)} of the host` : ', and nothing else of the host'}.`,
		networkSentence(),
	];
}

/** @param {Json} exit */
const exitWording = (exit) => (exit.signal ? `was killed by signal ${exit.signal}` : `exited with status ${exit.code}`);

function shutdownSentences() {
	const { exit, cleanup, failure, limits_hit: limits } = record;
	/** @type {Record<string, string>} */
	const causes = {
		request: 'The session was asked to stop.', program: 'The program ended by itself, and the session with it.',
		lifetime: 'The session was stopped at the limit of its lifetime.', failure: 'The session ended because something failed.',
	};
	const left = Object.entries({ processes_gone: 'its processes', socket_gone: 'its X socket', scratch_gone: 'its scratch files' });
	const unseen = left.filter(([key]) => cleanup?.[key] !== true).map(([, words]) => words);

	if (!record.ended_at) return ['The session had not ended when this page was made.'];
	return [
		`${causes[record.ended_by] ?? 'Nobody saw how the session ended.'} ${failure?.message ? `The failure: ${failure.message}.` : ''}`,
		record.forced_stop ? 'The program did not end in time, and was killed.' : exit && `The program ${exitWording(exit)}.`,
		record.state_may_be_incomplete && 'It may not have saved its work.',
		limits?.length && `It met the limit of ${listed(limits)}.`,
		unseen.length ? `Nobody saw the end of ${listed(unseen)}.` : 'Its processes, its X socket and its scratch files were all seen to be gone.',
	];
}

function traceSentences() {
	const dropped = frames.reduce((sum, frame) => sum + frame.dropped, 0);
	const thinned = traceLines.find((line) => line.action === 'steps-only');
	/** @type {Json} */
	const totals = {};

	for (const { entry } of parts.filter((part) => part.entry.action === 'unaccounted-input'))
		for (const [kind, number] of Object.entries(entry.result ?? {})) totals[kind] = (totals[kind] ?? 0) + number;
	return [
		inputWording(totals) && `The X server delivered ${inputWording(totals)} that no logged step accounts for.`,
		dropped && `The screen was too busy for ${count(dropped, 'frame')} between steps, which the trace lacks.`,
		thinned && `From ${duration(thinned.at)} on, the trace was near its size limit, and has only the frames of steps.`,
		...traceLines.filter((line) => line.action === 'gap').slice(0, 20).map((line) =>
			`From ${duration(line.at)}: ${frames.find((frame) => frame.at === line.at && frame.absence)?.absence} ${line.message ?? ''}`),
	];
}

export function fillSections() {
	const { sandbox, x_sandbox: server, bus_sandbox: bus, proxy_sandbox: proxy, x_server: display, network, forward, execution, ...rest } = provenance;
	const files = [execution?.files ?? []].flat().map((file) => [`${file?.role} ${file?.name}`, `${file?.sha256}  ${file?.path ?? ''}`]);
	const hosts = configuration.allow_hosts?.length ? hostsAsked() : undefined;

	for (const [name, text] of Object.entries(facts.logs))
		if (text || name === 'guest') byId('logs').append(make('h2', '', name), make('pre', '', text.replaceAll('\r\n', '\n') || 'It wrote nothing.'));
	byId('sandbox').append(...plainly(sandboxSentences()), ...headed('h2', {
		'Hosts that it asked for': hosts, 'The guest, as the kernel reported it': sandbox, Network: network, 'Forwarded ports': forward,
		'The display': display, "The X server's sandbox": server, "The bus's sandbox": bus, "The proxy's sandbox": proxy,
	}));
	byId('provenance').append(...headed('h2', {
		Configuration: rest.configuration, 'Files, as they ran': Object.fromEntries(files),
		Other: Object.fromEntries(Object.entries(rest).filter(([key]) => key !== 'configuration')),
	}));
	byId('shutdown').append(...plainly(shutdownSentences()),
		...headed('h2', { 'The generation': Object.fromEntries(Object.entries(record).filter(([key]) => key !== 'provenance')) }));
	byId('verification').append(...plainly(traceSentences()), ...headed('h2', { 'What xwitness verify said': facts.verdict }));
}
