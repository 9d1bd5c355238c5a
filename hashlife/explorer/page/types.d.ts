// The types of Python's replies. A number that may be large comes as its digits.

type Digits = string;
type EncodedBox = [Digits, Digits, Digits, Digits];
type Box = { x: bigint; y: bigint; width: bigint; height: bigint };
type Cell = { x: bigint; y: bigint };
type Point = { x: number; y: number };
type Theme = "light" | "dark";
type Tool = "hand" | "draw" | "erase" | "select" | "unknown";
type Rgb = [number, number, number];
type Layer = "envelope" | "cells" | "unknown" | "held";
type Bytes = Uint8Array<ArrayBuffer>;

type Fields = Record<string, unknown>;
type Reply = { id?: number; page?: string; changed?: true; error?: string; ticket?: number };

type Outcome = {
  data: Bytes;
  cancelled?: true;
  opened?: boolean;
  originsRevision?: number;
  warnings?: string[];
  choices?: string[];
  title?: string;
  text?: string;
  box?: EncodedBox | null;
};

type Frame = {
  x: Digits;
  y: Digits;
  level: number;
  columns: number;
  rows: number;
  layers: Layer[];
  sizes: number[];
};
type Ship = { box: EncodedBox; displacement: [number, number]; kind: string; lane: Digits | null };

type Job = {
  title: string;
  seconds: number;
  fraction: number;
  generations?: [now: Digits, target: Digits];
  waiting: number;
};

type Look = {
  data: Bytes;
  frame: Frame;
  generation: Digits;
  first: Digits;
  population: Digits;
  live: Digits | null;
  box: EncodedBox | null;
  selection: EncodedBox | null;
  ships: Ship[];
  held: EncodedBox | null;
  background: string;
  busy: Job | null;
  pending: boolean;
  errors: string[];
  canUndo: boolean;
  canRedo: boolean;
  revision: number;
  aboutRevision: number;
  originsRevision: number;
  openCount: number;
  setCount: number;
};

type About = {
  session: string;
  aboutRevision: number;
  name: string;
  author: string | null;
  comments: string[];
  rule: string;
  states: string[];
  colours: Record<Theme, Rgb[]>;
  paper: Rgb | null;
  tiling: "square" | "hexagonal" | "triangular";
  parity: number;
  space: string;
  grid: EncodedBox | null;
  bundled: string[];
  formats: [name: string, title: string, ending: string][];
  mostBytes: number;
  unsaved: string | null;
};

type Series = {
  points: [generation: Digits, population: Digits][];
  peak: [generation: Digits, population: Digits] | null;
  pending: boolean;
  chartError: string | null;
};

// The part of anywidget's model that is used.
type Model = {
  get(name: string): unknown;
  send(content: unknown, callbacks: undefined, buffers: ArrayBuffer[]): void;
  on(event: string, listener: (content: Reply, buffers: DataView<ArrayBuffer>[]) => void): void;
  off(event: string, listener: unknown): void;
};
