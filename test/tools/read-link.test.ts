import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { pdfOf } from '../support/files.js';
import { setStage } from '../support/stage.js';
import { startSite, willCall } from './support.js';

const HTML = { 'content-type': 'text/html; charset=utf-8' };

/** `read` posts an address, has the model ask for it or for `asked`, and returns what the model is told. */
async function setReader(env = {}) {
  const stage = await setStage({ env });
  async function read(url: string, asked = url) {
    const results = willCall(stage.model, ['read_link', { url: asked }]);
    await stage.say(`Ben, what do you make of ${url}?`);
    return results()[0]!;
  }
  return { ...stage, read };
}

it('reads the text of a page, a PDF and a text file, through redirects', async () => {
  const site = await startSite(({ url }, response) => {
    if (url === '/moved') return response.writeHead(302, { location: '/page' }).end();
    if (url === '/plan.pdf')
      return response.writeHead(200, { 'content-type': 'application/pdf' }).end(pdfOf([['Dig in May']]));
    if (url === '/menu.txt')
      return response
        .writeHead(200, { 'content-type': 'text/plain; charset=windows-1252' })
        .end(Buffer.from('café', 'latin1'));
    const page = `<html><head><title>Trucks</title><style>p{}</style></head><body><nav>Sign in</nav>
      <main><h1>Used trucks</h1><script>track()</script><p>Fish &amp; chips: 22k.</p></main></body></html>`;
    response.writeHead(200, { ...HTML, 'content-encoding': 'gzip' }).end(gzipSync(page));
  });
  const { read } = await setReader({ COTERIE_ALLOWED_HOSTS: site.host });
  const page = await read(`${site.url}/moved`);
  expect(page).toMatch(/Trucks\s+Used trucks\s+Fish & chips: 22k\.$/);
  expect(page).not.toMatch(/Sign in|track|p\{/);
  expect(await read(`${site.url}/plan.pdf`)).toContain('Dig in May');
  expect(await read(`${site.url}/menu.txt`)).toContain('café');
});

it('takes only an address that a person has posted, whole', async () => {
  const site = await startSite((_request, response) =>
    response.writeHead(200, { 'content-type': 'text/plain' }).end('Hello'),
  );
  const { read, model, say } = await setReader({ COTERIE_ALLOWED_HOSTS: '127.0.0.1' });
  const posted = `${site.url}/a/b?x=1`;
  for (const asked of [
    `${posted}&notes=secret`,
    `${site.url}/a`,
    `${site.url}/a/b?x=`,
    `http://secret@${site.host}/a/b?x=1`,
  ])
    expect(await read(posted, asked)).toContain('Only an address that a person has posted');
  model.reply = () => `See ${site.url}/secret for more.`;
  await say('Ben, say something');
  expect(await read('that', `${site.url}/secret`)).toContain('Only an address');
  expect(site.requests).toEqual([]);
  expect(await read('the link from before', posted)).toContain('Hello');
  expect(await read(`[this](${site.url}/c)`, `${site.url}/c#secret`)).toContain('Hello');
  expect(site.requests).toEqual(['/a/b?x=1', '/c']);
});

it('refuses an address that is not public, however it is spelled, and after a redirect', async () => {
  const inner = await startSite((_request, response) => response.writeHead(200, HTML).end('Private'));
  const outer = await startSite((_request, response) => response.writeHead(302, { location: inner.url }).end());
  const { read } = await setReader({ COTERIE_ALLOWED_HOSTS: outer.host });
  for (const host of ['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])
    expect(await read(`http://${host}:${inner.port}/x`)).toContain('is not public');
  expect(await read(`${outer.url}/x`)).toContain('is not public');
  expect(await read(`ftp://${inner.host}/x`)).toContain('Only http and https');
  expect([outer.requests, inner.requests]).toEqual([['/x'], []]);
});

it('has limits of size, time and redirects, and names each', async () => {
  const site = await startSite(({ url }, response) => {
    if (url === '/loop') return response.writeHead(302, { location: '/loop' }).end();
    if (url === '/gone') return response.writeHead(404).end();
    if (url === '/film') return response.writeHead(200, { 'content-type': 'video/mp4' }).write('x');
    if (url === '/slow') return response.writeHead(200, HTML).write('<p>');
    response.writeHead(200, { 'content-type': 'text/plain', 'content-encoding': 'gzip' });
    response.write(gzipSync('word '.repeat(1_000_000)));
  });
  const { read } = await setReader({ COTERIE_ALLOWED_HOSTS: site.host, COTERIE_TOOL_TIMEOUT: '1' });
  expect(await read(`${site.url}/loop`)).toContain('redirected more than 5 times');
  expect(await read(`${site.url}/gone`)).toContain('status 404');
  expect(await read(`${site.url}/film`)).toContain('not a page');
  expect(await read(`${site.url}/endless`)).toContain('Only a part');
  expect(await read(`${site.url}/slow`)).toContain('timed out');
});
