// edit-and-save.js ERA TEXT: the official MCP client has mousepad save TEXT as note.txt, through
// xwitness mcp. It prints the protocol's version and the session's name, and writes the last picture.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const [era, text] = process.argv.slice(2);
const client = new Client(
	{ name: 'edit-and-save', version: '1' },
	{ versionNegotiation: { mode: era === 'legacy' ? era : { pin: era } } },
);

async function use(name, input) {
	const { isError, content } = await client.callTool({ name, arguments: input });

	assert.equal(isError, false, JSON.stringify(content));
	return content;
}

await client.connect(
	new StdioClientTransport({
		command: 'xwitness',
		args: ['mcp', '--a11y', '--', 'mousepad'],
		env: process.env,
	}),
);
assert.equal((await client.listTools()).tools.length, 18);
// Neither can be typed. The client would wait for ever for a refusal that came without its id.
for (const unfit of ['a\0b', 'half \ud83d']) {
	await assert.rejects(client.callTool({ name: 'type', arguments: { text: unfit } }), { code: -32602 });
}
const session = /Session (\S+)/.exec((await use('start', {}))[0].text)[1];

await use('mouse', { session, x: 200, y: 200 });
await use('type', { text });
assert.match((await use('accessibility', { contains: 'file' }))[0].text, /menu "File" at \d+,\d+/);
await use('mouse', { role: 'menu', name: 'File' });
await use('mouse', { role: 'menu item', name: 'Save As...' });
await use('wait', { window: '^Save As$' });
const answers = await use('batch', {
	steps: [
		{ tool: 'wait', arguments: { still: 0.3 } },
		{ tool: 'key', arguments: { keys: 'ctrl+a' } },
		{ tool: 'type', arguments: { text: 'note.txt\n' } },
		{ tool: 'wait', arguments: { window: '^[^*]*/note.txt - ' } },
	],
	screenshot: true,
});

writeFileSync('last.png', Buffer.from(answers.at(-1).data, 'base64'));
console.log(client.getNegotiatedProtocolVersion(), session);
await client.close();
