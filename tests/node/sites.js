// The web servers of tests/fixtures/sites. Each page is called by its host's name.
import { appendFileSync, readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';

function serve(request, response) {
  const url = new URL(request.url, `http://${request.headers.host}`);
  appendFileSync('requests', `${request.socket.localAddress.replace('::ffff:', '')} ${url.host}${url.pathname}\n`);
  if (url.searchParams.has('to')) {
    response.writeHead(302, { Location: url.searchParams.get('to') }).end();
  } else if (url.pathname === '/endless') {
    response.write('begun\n');
  } else if (url.pathname === '/trial') {
    // Its title changes once each of its frames has been loaded or refused.
    const frames = ['other.test/', '203.0.113.20/', 'good.test/?to=http://notgood.test/'];
    response.writeHead(200, { 'Content-Type': 'text/html' });
    response.end(`<body onload="document.title = 'tried'">${frames.map((frame) => `<iframe src="http://${frame}"></iframe>`).join('')}`);
  } else if (url.pathname === '/login') {
    response.writeHead(200, { 'Content-Type': 'text/html', 'Set-Cookie': 'user=ada; Max-Age=3600' }).end('<title>welcome</title>');
  } else if (url.pathname === '/account') {
    response.writeHead(200, { 'Content-Type': 'text/html' }).end(`<title>account ${request.headers.cookie}</title>`);
  } else {
    response.writeHead(200, { 'Content-Type': 'text/html' }).end(`<title>site ${url.host}</title>\n`);
  }
}

const secure = { key: readFileSync('key.pem'), cert: readFileSync('certificate.pem') };
const servers = [[http.createServer(serve), 80], [http.createServer(serve), 8080], [https.createServer(secure, serve), 443]];

await Promise.all(servers.map(([server, port]) => new Promise((listening) => server.listen(port, listening))));
console.log('ready');
