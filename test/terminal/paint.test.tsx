import { tmpdir } from 'node:os';
import fc from 'fast-check';
import { Box, Text, Transform } from 'ink';
import { expect, test } from 'vitest';
import { bundle } from '../../scripts/bundle.js';
import { inkPaintPlugin } from '../../scripts/ink-paint-plugin.js';
import { startUpPlugin } from '../../scripts/start-up-plugin.js';
import { span, toAnsi } from '../../src/terminal/styled.ts';
import { expectSameCellsAsInk } from './stock-ink.ts';

const WIDE = '✅漢字👩‍💻🇯🇵e\u0301 ';

test.each([12, 40, 41])('borders, wrapping and styles equal stock Ink at %i columns', async (columns) => {
  await expectSameCellsAsInk(
    <Box flexDirection="column" borderStyle="round" borderColor="cyan" paddingX={1}>
      <Text wrap="truncate">{WIDE.repeat(9)}</Text>
      <Text bold>
        {WIDE.repeat(4)}
        <Text color="red" underline>
          {'nested\nover\ttwo lines'}
        </Text>
      </Text>
      <Text>{toAnsi([span('quiet ', { dim: true }), span('loud', { bold: true, color: 'green' })])}</Text>
      <Box backgroundColor="blue" justifyContent="space-between" borderStyle="single" borderDimColor>
        <Text inverse>a</Text>
        <Text italic>漢</Text>
      </Box>
      <Transform transform={(line, index) => `${index}${line.slice(1)}`}>
        <Text>{'one\ntwo'}</Text>
      </Transform>
    </Box>,
    { columns, rows: 30 },
  );
});

test('nested clips and overlaps cut wide characters as stock Ink does', async () => {
  const glyphs = fc.array(fc.constantFrom('a', 'b', '漢', '✅', 'e\u0301'), { minLength: 1 });
  const layer = fc.record({
    text: fc.array(
      glyphs.map((row) => row.join('')),
      { minLength: 1, maxLength: 3 },
    ),
    color: fc.constantFrom('red', 'blue'),
    left: fc.integer({ min: -3, max: 10 }),
    top: fc.integer({ min: -1, max: 3 }),
    width: fc.integer({ min: 1, max: 9 }),
    shift: fc.nat(3),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(layer, { maxLength: 4 }), (layers) =>
      expectSameCellsAsInk(
        <Box width={15} height={6} borderStyle="single" overflow="hidden">
          {layers.map(({ text, color, shift, ...place }, index) => (
            <Box key={index} position="absolute" overflow="hidden" height={2} {...place}>
              <Box flexShrink={0} width={30} height={3} marginLeft={-shift}>
                <Text backgroundColor={color}>{text.join('\n')}</Text>
              </Box>
            </Box>
          ))}
        </Box>,
        { columns: 20, rows: 6 },
      ),
    ),
  );
});

test('the build fails if Ink no longer imports a swapped module', async () => {
  const plugins = [inkPaintPlugin(new Map([['./renamed.js', 'output.ts']])), startUpPlugin()];
  await expect(
    bundle(['test/terminal/programs/paint.ts'], tmpdir(), { plugins, write: false, logLevel: 'silent' }),
  ).rejects.toThrow('Ink no longer imports ./renamed.js');
});
