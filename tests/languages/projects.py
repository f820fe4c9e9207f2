"""A small product in each language, and a test file for it."""

from textwrap import dedent

GO, JAVA = "fare/fare_test.go", "src/test/java/taxi/MeterTest.java"
PRODUCT = {
    "go.mod": "module example.com/ferry\n",
    "fare/fare.go": """
        package fare

        import "errors"

        var ErrFar = errors.New("too far")

        func Cents(km int) int { return 200 + 15*km }

        func Check(km int) error {
            if km > 90 {
                return ErrFar
            }
            return nil
        }
        """,
    "src/main/java/taxi/Meter.java": """
        package taxi;

        public class Meter {
            public static int cents(int km) {
                if (km < 0) throw new IllegalArgumentException();
                return 350 + km * 200;
            }
            public static void print(Printer printer) { printer.print("total"); }
        }
        """,
    "src/main/java/taxi/Printer.java": "package taxi;\npublic interface Printer { void print(String line); }\n",
}
_GO_HEADER = 'package fare\n\nimport (\n\t"os"\n\t"testing"\n\n\t"github.com/stretchr/testify/assert"\n)\n\n'
_JAVA_HEADER = """package taxi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;

import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

"""


def with_tests(path, code):
    text = _GO_HEADER + dedent(code) if path == GO else f"{_JAVA_HEADER}class MeterTest {{\n{dedent(code)}\n}}"
    return PRODUCT | {path: text + "\n"}


def one_test(path, body):
    return f"func TestOne(t *testing.T) {{\n{body}\n}}" if path == GO else f"@Test\nvoid one() {{\n{body}\n}}"
