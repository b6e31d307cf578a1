// greet.js EXPECTED: fills in a page of its own server in a headed Chromium, and writes what it
// saw to out/. It fails unless the page's answer is the one expected.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { chromium } from 'playwright-core';

const form = `<input aria-label="Name">
<button onclick="document.querySelector('output').value = 'Hello, ' + document.querySelector('input').value">Greet</button>
<output></output>`;
const server = createServer((request, response) => response.setHeader('Content-Type', 'text/html').end(form));

await once(server.listen(0, '127.0.0.1'), 'listening');
const browser = await chromium.launch({ headless: false, executablePath: '/usr/bin/chromium' });
const page = await browser.newPage();

await page.goto(`http://127.0.0.1:${server.address().port}/`);
await page.getByLabel('Name').fill('Ada');
await page.getByRole('button').click();
const answer = await page.getByRole('status').innerText();
const windows = execFileSync('xwininfo', ['-root', '-tree']).toString();

await browser.close();
server.close();
mkdirSync('out');
writeFileSync('out/seen.json', JSON.stringify({ answer, headed: windows.includes(' - Chromium"'), node: process.execPath }));
assert.equal(answer, process.argv[2]);
