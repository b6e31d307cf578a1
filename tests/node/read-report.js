// read-report.js SCENARIO[,SCENARIO...] PAGE [ARGUMENT]: uses a report in a browser, and fails unless it behaves.
// The browser is Chromium, unless REPORT_BROWSER is firefox.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { chromium, firefox } from 'playwright-core';

const [scenario, file, argument] = process.argv.slice(2);
const which = (name) => execFileSync('which', [name]).toString().trim();
const browser = await (process.env.REPORT_BROWSER === 'firefox' ?
	firefox.launch({ channel: 'moz-firefox', executablePath: which('firefox-esr') }) : chromium.launch({ executablePath: which('chromium') }));
const [WIDE, NARROW] = [{ width: 1280, height: 800 }, { width: 400, height: 800 }];
const page = await browser.newPage({ viewport: WIDE });
const surprises = [];
const text = (selector) => page.locator(selector).first().innerText();
const texts = (selector) => page.locator(selector).allInnerTexts();
const drawn = () => page.locator('#views[aria-busy="false"]').waitFor({ state: 'attached' });
const captions = async () => (await texts('figcaption')).map((caption) => caption.split(' ·')[0]);

async function press(key, heading) {
	await page.keyboard.press(key);
	assert.match(await text('#detail h2'), heading);
	await drawn();
}

/** Where a mark is, in the pixels of a stored picture, or for a frame in those of the screen. */
function placeOf(selector) {
	return page.locator(selector).first().evaluate((mark) => {
		const picture = mark.parentElement.firstElementChild;
		const [box, frame] = [mark.getBoundingClientRect(), picture.getBoundingClientRect()];
		const scale = (picture.naturalWidth ?? picture.width) / frame.width;

		return [[box.x - frame.x + box.width / 2, picture.dataset.x], [box.y - frame.y + box.height / 2, picture.dataset.y]]
			.map(([length, origin = 0]) => Math.floor(length * scale + 0.25) + Number(origin));
	});
}

/** The pixel digest of the 400x300 screen that a frame's canvas was cut from. */
async function digestOf(locator) {
	const bytes = await locator.evaluate((canvas) => {
		const screen = new OffscreenCanvas(400, 300).getContext('2d');

		screen.drawImage(canvas, Number(canvas.dataset.x), Number(canvas.dataset.y));
		return btoa(Array.from(screen.getImageData(0, 0, 400, 300).data.filter((_, at) => at % 4 < 3), (byte) => String.fromCharCode(byte)).join(''));
	});

	return createHash('sha256').update(Buffer.from(bytes, 'base64')).digest('hex');
}

/** Nothing makes the page scroll sideways, and no text is squeezed into a column. */
async function assertFits(cells) {
	assert.ok(await page.evaluate(() => [document.documentElement, ...document.querySelectorAll('section, article')].every((part) => part.scrollWidth <= part.clientWidth)));
	const widths = await page.locator(cells).evaluateAll((all) => all.filter((cell) => cell.offsetParent && cell.textContent.length > 20).map((cell) => cell.offsetWidth));

	assert.ok(widths.length && Math.min(...widths) > 200, `cells are ${widths} wide`);
}

async function checkFailure() {
	assert.match(await text('h1'), /^Failed edit\.xw$/);
	assert.match(await text('#failure'), /^Line 10, expect image first.png --timeout 0.1: .*differed from the picture in 400 pixels/);
	assert.match(await text('#verdict'), /^The record verified/);
	assert.match(await text('#input'), /account for all input/);
}

async function checkZoom() {
	await page.locator('.enlarge').nth(1).click();
	await page.locator('#zoom .frame').waitFor();
	assert.equal(await text('#zoom-caption'), 'After');
	const { width, height } = await page.locator('#zoom .frame').boundingBox();

	assert.ok(width >= page.viewportSize().width - 2 || height >= page.viewportSize().height - 90);
	await page.keyboard.press('Escape');
	await page.keyboard.press('z');
	await page.locator('#zoom-caption', { hasText: 'Before' }).waitFor();
	await page.keyboard.press('ArrowRight');
	await page.locator('#zoom-caption', { hasText: 'After' }).waitFor();
	await page.keyboard.press('z');
	assert.equal((await page.locator('#zoom .frame').boundingBox()).width, await page.locator('#zoom canvas').evaluate((canvas) => canvas.width));
	await page.keyboard.press('z');
	await page.keyboard.press('Escape');
	await page.locator('#list').focus();
}

async function checkSearch() {
	await page.keyboard.press('End');
	await page.keyboard.press('/');
	await page.keyboard.type('needle');
	await press('Enter', /type "needle"/);
	assert.equal(await text('#matches'), '1 step matches.');
	await page.keyboard.type('s');
	assert.equal(await text('#matches'), 'No step matches.');
	await page.locator('#search').fill('');
	await page.locator('#list').focus();
}

const scenarios = {
	async traced() {
		await checkFailure();
		assert.match(await text('#summary'), /^7 steps · 1 failed · 1 allowed to fail/);
		assert.deepEqual(await texts('#list .number'), ['4', '5', '6', '7', '8', '9', '10', '']);
		assert.match(await text('#detail h2'), /^Line 10: expect image/);
		await drawn();
		assert.deepEqual(await captions(), ['Expected', 'Actual', 'Difference, in red', 'Before', 'After']);
		await page.locator('#detail').evaluate((pane) => { pane.scrollTop = 100; });
		await press('p', /^Line 7: try key/);
		assert.equal(await page.locator('#detail').evaluate((pane) => pane.scrollTop), 0);
		assert.match(await text('#detail .banner'), /^no-window/);
		await press('k', /^Line 6: key F1/);
		assert.deepEqual(await placeOf('.area'), [82, 87]);
		assert.equal(await digestOf(page.locator('canvas').nth(1)), argument);
		assert.notEqual(await digestOf(page.locator('canvas').nth(0)), argument);
		await checkZoom();
		await press('ArrowUp', /^Line 5: mouse click 100 60/);
		assert.match(await text('#detail .faint'), /^double right click 100,60/);
		assert.deepEqual([await placeOf('.point'), await page.locator('.point').count()], [[142, 112], 1]);
		await checkSearch();
		await page.locator('#position').focus();
		await page.keyboard.press('Home');
		await page.locator('#play').click();
		await page.locator('#play', { hasText: 'Play' }).waitFor();
		await drawn();
		assert.match(await text('#moment'), / (\d+) of \1$/);
		assert.equal(await digestOf(page.locator('canvas')), argument);
		const facts = { 3: /no capabilities[^]*no network but[^]*seccomp_filter\s+true/, 4: /guest target\s+[0-9a-f]{64}/, 5: /was asked to stop[^]*processes_gone\s+true/ };

		for (const [key, fact] of Object.entries(facts)) {
			await page.keyboard.press(key);
			assert.match(await text('section:focus'), fact);
		}
		await page.evaluate(() => { location.hash = '#step-2'; });
		await page.locator('#detail h2', { hasText: 'Line 5' }).waitFor();
		await page.locator('#failure a').click();
		await page.locator('#detail h2', { hasText: 'Line 10' }).waitFor();
	},
	async narrow() {
		await page.setViewportSize(NARROW);
		await checkFailure();
		await press('k', /^Line 9/);
		await assertFits('td');
		await press('Home', /^Line 4/);
		await press('j', /^Line 5/);
		await checkZoom();
		for (const key of '3456') {
			await page.keyboard.press(key);
			await assertFits('td, .plainly, .banner');
		}
	},
	// As a CI server's viewer does it: by a policy of its own, under which noscript shows nothing.
	async blocked() {
		writeFileSync('blocked.html', readFileSync(file, 'utf8').replace('<title>', '<meta http-equiv="Content-Security-Policy" content="script-src \'none\'"><title>'));
		await page.goto(pathToFileURL('blocked.html').href);
		await checkFailure();
		assert.equal(await page.locator('#still img').evaluate((image) => image.naturalWidth), 300);
		assert.equal(await page.locator('#tabs').isVisible(), false);
		surprises.length = 0;
	},
	async untraced() {
		assert.match(await text('#input'), /nothing was observing/);
		assert.deepEqual(await texts('#list .number'), ['1', '2', '3', '4', '5']);
		await press('j', /^2\. click 100,60/);
		assert.deepEqual([await captions(), await placeOf('.point')], [['Before'], [100, 60]]);
		await press('j', /^3\. click 20,20/);
		assert.deepEqual([await captions(), await page.locator('.point').count()], [['An earlier picture'], 0]);
		await press('j', /key F1/);
		assert.deepEqual(await placeOf('.area'), [40, 35]);
		await press('ArrowRight', /0002-key/);
	},
	async crashed() {
		assert.match(await text('#failure'), /^Line 3, .*exited with status 7$/);
		assert.match(await text('#detail'), /^Line 3: wait[^]*program-exited: .*exited with status 7/);
		assert.match(await text('#summary'), /· 1 failed/);
	},
	async audited() {
		assert.match(await text('#input'), /got input that no step accounts for/);
		assert.match(await text('#detail h2'), /unaccounted input: 1 key press and 1 key release/);
		assert.match(await text('#list'), /exec true\s+operator[^]*a person takes over[^]*handed back after/);
		await page.locator('#list li', { hasText: 'a person takes over' }).click();
		await drawn();
		assert.match(await text('#views'), /A person had control/);
		await page.keyboard.press('/');
		await page.keyboard.type('toolu_7');
		await press('Enter', /key b/);
		assert.match(await text('#detail .faint'), /call toolu_7/);
	},
	async hosts() {
		await page.keyboard.press('3');
		assert.match(await text('section:focus'), /only example.test, through a proxy[^]*other.test:80 refused\s+2 requests/);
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
		await drawn();
		assert.match(await text('#verdict'), /^Not verified: screenshots\/0001/);
		assert.match(await text('#detail'), /picture is missing, or was changed[^]*trace is missing, or was changed/);
	},
	async released() {
		await drawn();
		assert.match(await text('#verdict'), /^The record verified/);
		for (let row = await page.locator('#list li').count(); row > 0; row--) await press('j', /./);
	},
	async long() {
		assert.match(await text('h1'), /^Passed long\.xw/);
		assert.match(await text('#summary'), /^1000 steps · 0 failed/);
		await press('End', /long.xw passed/);
		await press('PageUp', /^Line 982: window move 82 196/);
		// The window's corner is all that the frames have, so it says which frame this is.
		assert.deepEqual(await page.locator('canvas').evaluateAll((both) => both.map(({ dataset }) => Number(dataset.x) - Number(both[0].dataset.x))), [0, 1]);
		for (let times = 0; times < 40; times++) await page.keyboard.press('k');
		await press('k', /^Line 941/);
		assert.equal(await page.locator('canvas').count(), 2);
		await checkSearch();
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
		const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
		const light = await background();

		assert.match(await text('tr.failed'), /<b>/);
		await page.emulateMedia({ colorScheme: 'dark' });
		assert.notEqual(await background(), light);
		await page.setViewportSize(NARROW);
		await assertFits('.script, .cause');
		await page.locator('tr.failed .cause a').first().click();
		await page.locator('#detail h2', { hasText: 'Line 4' }).waitFor();
		await page.locator('#index').click();
		await page.locator('h1', { hasText: '1 passed' }).waitFor();
	},
};

page.on('dialog', (dialog) => surprises.push(dialog.message()));
page.on('pageerror', (error) => surprises.push(error.stack));
page.on('console', (message) => surprises.push(message.text()));
page.on('request', (request) => /^(file|data):/.test(request.url()) || surprises.push(request.url()));
for (const name of scenario.split(',')) {
	await page.goto('about:blank');
	await page.goto(pathToFileURL(file).href);
	assert.deepEqual(surprises, []);
	await scenarios[name]();
	assert.deepEqual(surprises, []);
}
await browser.close();
