/** Undefined if it is not JSON. */
export function parsedJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The object in a model's answer, whatever prose or fence is around it. */
export function jsonIn(answer: string): unknown {
  return parsedJson(answer.slice(answer.indexOf('{'), answer.lastIndexOf('}') + 1));
}
