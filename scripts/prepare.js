// Builds Coterie after an install from its source. It is plain JavaScript, since nothing else may be installed yet.

import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const run = (command) => execSync(command, { stdio: 'inherit' });
const { npm_config_global: isGlobal, npm_config_install_links: copies } = process.env;

// For a git URL, npm before 12 passes -g on to the install that should fetch the build's tools, and so fetches none.
if (isGlobal === 'true' && !existsSync('node_modules/typescript')) {
  if (copies !== 'true') {
    console.error('This npm would link to a folder that it then deletes. Run the command again with --install-links.');
    process.exit(1);
  }
  run('npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund');
}
run('npm run build');
