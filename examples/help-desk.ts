// A chat service in miniature: one channel, whose posts go to the console. See docs/embedding.md.
import { type Place, type Platform, startCoterie } from 'coterie';

const platform: Platform = {
  name: 'help-desk',
  post({ persona, text, key }) {
    console.log(`${persona.name}: ${text}`);
    // A real service would return its own id for the post.
    return key;
  },
  notify: ({ text }) => console.log(`(${text.trim()})`),
};

const coterie = await startCoterie({ platform, settings: process.env });
try {
  const place: Place = { space: 'acme', channel: 'general', kind: 'public' };
  const dana = { id: 'u1', name: 'Dana' };

  await coterie.receive({ place, id: crypto.randomUUID(), author: dana, text: 'Kofi, should I move to Porto?' });
  await coterie.settled(place);

  const why = await coterie.runCommand({ place, actor: dana, line: 'why' });
  console.log(why.text);
} finally {
  await coterie.close();
}
