import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { type AddressInfo, createServer, type Server } from 'node:net';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { emailSink, webhookSink } from '../../src/infra/monitor/alerts.js';
import { freePort } from '../support/servers.js';

async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test('a webhook gets a body that Slack and Discord both show, and that pings nobody', async () => {
  const received: unknown[] = [];
  const host = await listen(
    createHttpServer(async (request, response) => {
      received.push({ url: request.url, login: request.headers.authorization, body: await json(request) });
      response.end();
    }),
  );
  await webhookSink(`http://ops:p%40ss@${host}/hook`)('<!channel> & @everyone');
  expect(received).toEqual([
    {
      url: '/hook',
      login: `Basic ${btoa('ops:p@ss')}`,
      body: {
        text: '&lt;!channel&gt; &amp; @everyone',
        content: '<!channel> & @everyone',
        allowed_mentions: { parse: [] },
      },
    },
  ]);
});

test('an email reaches the mail server', async () => {
  const lines: string[] = [];
  const host = await listen(
    createServer((socket) => {
      let inBody = false;
      socket.on('error', () => {}).write('220 ready\r\n');
      createInterface(socket).on('line', (line) => {
        lines.push(line);
        if (inBody && line !== '.') return;
        inBody = line === 'DATA';
        socket.write(inBody ? '354 go on\r\n' : '250 ok\r\n');
      });
    }),
  );
  await emailSink(`smtp://${host}`, 'ops@example.com')('The model is out of credit.');
  expect(lines).toEqual(expect.arrayContaining(['RCPT TO:<ops@example.com>', 'The model is out of credit.']));
});

test('a sink that fails names its setting, and not its secret', async () => {
  const refusing = await listen(createHttpServer((_, response) => response.writeHead(404).end()));
  const down = `127.0.0.1:${await freePort()}`;
  for (const [sink, advice] of [
    [webhookSink(`http://${refusing}/s3cret`), /COTERIE_ALERT_WEBHOOK answered 404/],
    [webhookSink(`http://${down}/s3cret`), /COTERIE_ALERT_WEBHOOK cannot be reached/],
    [emailSink(`smtp://ops:s3cret@${down}`, 'ops@example.com'), /COTERIE_SMTP_URL/],
  ] as const) {
    const failure = await sink('text').catch((error) => error);
    expect(failure.message).toMatch(advice);
    expect(failure.message).not.toContain('s3cret');
  }
});
