// Run as a process of its own, so that a test can kill it: it takes jobs, prints their keys and never finishes them.
import { openBackend } from '../../src/app/backend.js';
import { readSettings } from '../../src/app/settings.js';

const { jobs } = await openBackend(readSettings(process.env), { event() {}, alert() {} });
jobs.work('q', 1, (key) => new Promise(() => console.log(key)));
