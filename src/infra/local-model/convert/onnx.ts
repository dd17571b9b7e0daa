import protobuf from 'protobufjs';

/** The fields of the ONNX file format that are used here, under its numbers. */
const SCHEMA = `
  syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { optional string domain = 1; optional int64 version = 2; }
  message Graph {
    repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
    repeated Value inputs = 11; repeated Value outputs = 12;
  }
  message Node {
    repeated string inputs = 1; repeated string outputs = 2; optional string op = 4;
    repeated Attribute attributes = 5; optional string domain = 7;
  }
  message Attribute {
    optional string name = 1; optional float float = 2; optional int64 integer = 3; repeated int64 integers = 8;
    optional int32 type = 20;
  }
  message Tensor {
    repeated int64 dims = 1; optional int32 type = 2; optional string name = 8; optional bytes data = 9;
    repeated Entry external = 13; optional int32 location = 14;
  }
  message Entry { optional string key = 1; optional string value = 2; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; }
  message TensorType { optional int32 type = 1; }
`;
const TYPES = { float32: 1, uint8: 2, int32: 6, int64: 7 };
const ATTRIBUTE_TYPES = { float: 1, integer: 2, integers: 7 };
const EXTERNAL = 1;
const OPSETS = [
  { domain: '', version: 21 },
  { domain: 'com.microsoft', version: 1 },
];

type DataType = keyof typeof TYPES;

function attribute(name: string, value: number | number[]): object {
  const kind = Array.isArray(value) ? 'integers' : Number.isInteger(value) ? 'integer' : 'float';
  return { name, type: ATTRIBUTE_TYPES[kind], [kind]: value };
}

/** Each method that adds a value returns its name, for use as the input of a later node. */
export class OnnxGraph {
  private readonly nodes: object[] = [];
  private readonly constants: object[] = [];
  private readonly inputs: object[] = [];
  private readonly outputs: object[] = [];

  input(name: string, type: DataType): string {
    this.inputs.push({ name, type: { tensor: { type: TYPES[type] } } });
    return name;
  }

  output(name: string, value: string): void {
    this.node('Identity', [value], {}, [name]);
    this.outputs.push({ name, type: { tensor: { type: TYPES.float32 } } });
  }

  constant(dims: number[], values: Float32Array | BigInt64Array): string {
    const type = values instanceof Float32Array ? TYPES.float32 : TYPES.int64;
    return this.addConstant({ dims, type, data: new Uint8Array(values.buffer) });
  }

  /** A constant whose data is in a file beside the graph. */
  stored(dims: number[], type: DataType, file: string, offset: number = 0): string {
    const external = [
      { key: 'location', value: file },
      { key: 'offset', value: String(offset) },
    ];
    return this.addConstant({ dims, type: TYPES[type], external, location: EXTERNAL });
  }

  /** `operator` may begin with its domain and a colon. */
  node(
    operator: string,
    inputs: string[],
    attributes: Record<string, number | number[]> = {},
    outputs: string[] = [`value${this.nodes.length}`],
  ): string {
    const [op, domain] = operator.split(':').reverse();
    this.nodes.push({
      op,
      domain,
      inputs,
      outputs,
      attributes: Object.entries(attributes).map(([name, value]) => attribute(name, value)),
    });
    return outputs[0] as string;
  }

  encode(): Uint8Array {
    const { nodes, constants, inputs, outputs } = this;
    const graph = { name: 'model', nodes, constants, inputs, outputs };
    return protobuf.parse(SCHEMA).root.lookupType('Model').encode({ irVersion: 10, opsets: OPSETS, graph }).finish();
  }

  private addConstant(tensor: object): string {
    const name = `constant${this.constants.length}`;
    this.constants.push({ name, ...tensor });
    return name;
  }
}
