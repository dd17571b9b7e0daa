import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';

const { metafile } = buildSync({
  entryPoints: { index: 'web/index.html', 'assets/icon': 'web/icon.svg', 'assets/app': 'web/main.tsx' },
  loader: { '.html': 'copy', '.svg': 'copy' },
  outdir: 'dist/web',
  target: 'es2022',
  format: 'esm',
  bundle: true,
  minify: true,
  metafile: true,
});

// zod compiles its schemas with `new Function`, which the page's own policy forbids.
if (Object.keys(metafile.inputs).some((path) => path.includes('/zod/')))
  throw new Error('The pages import a value from a module with schemas in it. Import only its types.');

// The bundle holds copies of libraries, whose licences must travel with them.
const folders = Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
const licences = [...new Set(folders)].map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[sc]e/i.test(name));
  return `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(`${folder}/${file}`, 'utf8')}`;
});
writeFileSync('dist/web/assets/licences.txt', licences.join('\n\n'));
