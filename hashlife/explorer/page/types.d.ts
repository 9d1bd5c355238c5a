// What Python says. A number that may be large comes as its digits.

type Digits = string;
type SpeltBox = [Digits, Digits, Digits, Digits];
type Box = { x: bigint; y: bigint; width: bigint; height: bigint };
type Cell = { x: bigint; y: bigint };
type Point = { x: number; y: number };
type Theme = "light" | "dark";
type Tool = "hand" | "draw" | "erase" | "select";
type Bytes = Uint8Array<ArrayBuffer>;

type Facts = Record<string, unknown>;
type Reply = { id?: number; page?: string; news?: true; error?: string; ticket?: number };

type Outcome = {
  data: Bytes;
  cancelled?: true;
  opened?: true;
  notes?: string[];
  choices?: string[];
  title?: string;
  words?: string;
  box?: SpeltBox | null;
};

type Frame = {
  x: Digits;
  y: Digits;
  level: number;
  columns: number;
  rows: number;
  sizes: number[];
};
type Ship = { box: SpeltBox; way: [number, number]; kind: string; lane: Digits | null };

type Look = {
  data: Bytes;
  frame: Frame;
  generation: Digits;
  first: Digits;
  population: Digits;
  live: Digits | null;
  box: SpeltBox | null;
  selection: SpeltBox | null;
  ships: Ship[];
  busy: { title: string; share: number | null } | null;
  waits: boolean;
  faults: string[];
  canUndo: boolean;
  canRedo: boolean;
  revision: number;
  edition: number;
  timeline: number;
  opening: number;
  setting: number;
};

type About = {
  session: string;
  edition: number;
  name: string;
  author: string | null;
  comments: string[];
  rule: string;
  states: string[];
  colours: Record<Theme, [number, number, number][]>;
  grid: SpeltBox | null;
  bundled: string[];
  formats: [name: string, title: string, ending: string][];
  mostBytes: number;
  unsaved: string | null;
};

type Series = {
  points: [generation: Digits, population: Digits][];
  waits: boolean;
  fault: string | null;
};

// The part of anywidget's model that is used.
type Model = {
  get(name: string): unknown;
  send(content: unknown, callbacks: undefined, buffers: ArrayBuffer[]): void;
  on(event: string, listener: (content: Reply, buffers: DataView<ArrayBuffer>[]) => void): void;
  off(event: string, listener: unknown): void;
};
