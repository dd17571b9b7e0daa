/** The machines for which a package's makers publish a binary, as `process.platform` and `process.arch` name them. */
export const PREBUILT = {
  libsql: ['darwin-arm64', 'darwin-x64', 'linux-arm', 'linux-arm64', 'linux-x64', 'win32-x64'],
  'onnxruntime-node': ['darwin-arm64', 'linux-arm64', 'linux-x64', 'win32-arm64', 'win32-x64'],
};

const NAMES: Record<string, string> = { 'darwin-x64': 'an Intel Mac', 'win32-arm64': 'Windows on ARM' };

/** This kind of machine, for people, if the package has no binary for it. Installing again would not help there. */
export function unsupportedMachine(name: keyof typeof PREBUILT): string | undefined {
  const machine = `${process.platform}-${process.arch}`;
  return PREBUILT[name].includes(machine) ? undefined : (NAMES[machine] ?? machine);
}
