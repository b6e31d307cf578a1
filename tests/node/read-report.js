// read-report.js SCENARIO PAGE [ARGUMENT]: uses a report in Chromium, and fails unless it behaves.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const [scenario, file, argument] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath: execFileSync('which', ['chromium']).toString().trim() });
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
const surprises = [];
const text = (selector) => page.locator(selector).first().innerText();

async function press(key, heading) {
	await page.keyboard.press(key);
	assert.match(await text('#detail h2'), heading);
}

/** Where a mark is, in the pixels of the picture that it lies on. */
function placeOf(selector) {
	return page.locator(selector).last().evaluate(async (mark) => {
		const image = mark.parentElement.querySelector('img');

		await image.decode();
		const [box, frame] = [mark.getBoundingClientRect(), image.getBoundingClientRect()];
		const scale = image.naturalWidth / frame.width;

		return [box.x - frame.x + box.width / 2, box.y - frame.y + box.height / 2].map((length) => Math.floor(length * scale + 0.25));
	});
}

const scenarios = {
	async steps() {
		assert.match(await text('#verdict'), /^The record verified/);
		assert.match(await text('#failure'), /line 7 failed: .*differed from the picture in 400 pixels/);
		assert.match(await text('#detail h2'), /wait same-as/);
		assert.deepEqual((await page.locator('figcaption').allInnerTexts()).map((caption) => caption.split(' ·')[0]), ['After', 'Difference, in red']);
		await press('p', /key.*x/);
		assert.match(await text('#detail .banner'), /^no-window/);
		await press('Home', /screenshot 0001-first/);
		await press('ArrowDown', /mouse-click 100,60/);
		assert.deepEqual(await placeOf('.point'), [100, 60]);
		await press('j', /key F1/);
		assert.deepEqual(await placeOf('.area'), [40, 35]);
		await press('ArrowRight', /0002-key/);
		await page.locator('#problems').check();
		assert.equal(await page.locator('#list li:visible').count(), 3);
		for (const [key, fact] of Object.entries({ 3: /seccomp_filter\s+true/, 4: /guest target\s+[0-9a-f]{64}/, 5: /processes_gone\s+true/ })) {
			await page.keyboard.press(key);
			assert.match(await text('section:focus'), fact);
		}
	},
	async hostile() {
		const seen = [await page.title(), await text('header')];

		for (let row = await page.locator('#list li').count(); row > 0; row--) {
			await page.locator('#list li').nth(row - 1).click();
			seen.push(await text('#detail'));
		}
		for (const key of '23456') {
			await page.keyboard.press(key);
			seen.push(await text('section:focus'));
		}
		for (const field of argument.split(','))
			assert.ok(seen.some((shown) => shown.includes(`<img src=x onerror=alert(1)>${field}`)), `${field} is not shown as text`);
		assert.doesNotMatch(seen.join(), new RegExp(`[${String.fromCharCode(0x1b, 0x202e)}]`));
		assert.equal(await page.locator('img[onerror], svg, b, iframe').count(), 0);
	},
	async damaged() {
		assert.match(await text('#verdict'), /^Not verified: screenshots\/0001/);
		assert.match(await text('#detail'), /missing, or was changed/);
	},
	async long() {
		assert.equal(await page.locator('#list li').count(), 1000);
		await press('End', /screenshot 0500/);
		await page.waitForFunction(() => document.querySelector('#film img.chosen').naturalWidth > 0);
		assert.ok((await page.locator('#film img[src]').count()) < 50);
		await press('PageUp', /screenshot 0490/);
		await page.keyboard.press('Home');
		await page.keyboard.press('/');
		await page.keyboard.type('needle');
		await press('Enter', /type "needle"/);
		assert.equal(await page.locator('#list li:visible').count(), 1);
	},
	async animation() {
		const frames = await page.evaluate(async (bytes) => {
			const decoder = new ImageDecoder({ data: new Uint8Array(bytes), type: 'image/png' });
			const canvas = new OffscreenCanvas(300, 200).getContext('2d', { willReadFrequently: true });
			const found = [];

			for (let frameIndex = 0; frameIndex < 4; frameIndex++) {
				const { image } = await decoder.decode({ frameIndex });

				canvas.drawImage(image, 0, 0);
				const is = (x, y, colour) => canvas.getImageData(x, y, 1, 1).data.join() === colour;

				found.push(`${image.duration} ${is(30, 35, '255,0,0,255') ? 'marked' : 'plain'} ${is(200, 100, '48,48,48,255') ? 'part' : 'whole'}`);
			}
			return found;
		}, [...readFileSync(file)]);

		assert.deepEqual(frames, ['250000 marked whole', '250000 marked part', '250000 plain whole', '250000 plain whole']);
	},
	async index() {
		assert.match(await text('tr.failed'), /<b>/);
		await page.locator('tr.failed a').click();
		assert.match(await text('#failure'), /failed/);
	},
};

page.on('dialog', (dialog) => surprises.push(dialog.message()));
page.on('pageerror', (error) => surprises.push(error.stack));
page.on('console', (message) => surprises.push(message.text()));
page.on('request', (request) => /^(file|data):/.test(request.url()) || surprises.push(request.url()));
await page.goto(pathToFileURL(file).href);
assert.deepEqual(surprises, []);
await scenarios[scenario]();
assert.deepEqual(surprises, []);
await browser.close();
