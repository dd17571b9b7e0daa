export const SMALL_MODEL =
  'The built-in model is small and slow. For a better one, run "coterie init" or set OPENAI_BASE_URL and COTERIE_MODEL.';
