/** An open file as a child's output. execa's types admit only the first few descriptors, though it passes any on. */
export function asStdio(descriptor: number): 3 {
  return descriptor as 3;
}
