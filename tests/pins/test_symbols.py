"""Each language's definitions, as `name:first-last`."""

from textwrap import dedent

import pytest

from waypost.text.source import SourceText
from waypost.text.symbols import named, symbols_of

SAMPLES = {
    "pay.py": (
        """\
        LIMIT = 3
        class Gateway:
            @property
            def key(self): ...
            @key.setter
            def key(self, value): ...
            async def charge(self):
                local = 1
                def retry(): ...
        """,
        "LIMIT:1-1 Gateway:2-9 Gateway.key:3-6 Gateway.charge:7-9 Gateway.charge.retry:9-9",
    ),
    "pay.js": (
        """\
        export class Gateway {
          #key = 1
          charge() { const local = 1 }
        }
        const api = { port: 1, refund: () => 1, void() {} }
        exports.total = function () {}
        Old.prototype.run = function () {}
        """,
        "Gateway:1-4 Gateway.#key:2-2 Gateway.charge:3-3 api:5-5 api.refund:5-5 api.void:5-5 "
        "total:6-6 Old.run:7-7",
    ),
    "pay.ts": (
        """\
        interface Card { last4(): string }
        type Key = string
        export function pay(a: string): void
        export function pay(a: any) {}
        abstract class Gateway<T> {
          @logged
          charge(card: T) {}
        }
        """,
        "Card:1-1 Card.last4:1-1 Key:2-2 pay:4-4 Gateway:5-8 Gateway.charge:6-7",
    ),
    "pay.tsx": (
        """\
        export const Button = () => {
          const onClick = () => pay()
          return <a onClick={onClick}>Pay</a>
        }
        """,
        "Button:1-4 Button.onClick:2-2",
    ),
    "pay.go": (
        """\
        package pay
        const Limit = 3
        type Gateway[T any] struct{}
        func (g *Gateway[T]) Charge() {
            var local = 1
        }
        func Refund() {}
        """,
        "Limit:2-2 Gateway:3-3 Gateway.Charge:4-6 Refund:7-7",
    ),
    "pay.rs": (
        """\
        #[derive(Debug)]
        struct Gateway<T>(T);
        impl<T> Pay for Gateway<T> {
            fn charge(&self) {}
        }
        mod tests { fn works() {} }
        """,
        "Gateway:1-2 Gateway.charge:4-4 tests:6-6 tests.works:6-6",
    ),
    "Pay.java": (
        """\
        class Gateway {
            static final int LIMIT = 3;
            @Override
            public List<String> charge() { int local = 1; }
        }
        """,
        "Gateway:1-5 Gateway.LIMIT:2-2 Gateway.charge:3-4",
    ),
    "Pay.kt": (
        """\
        class Gateway {
            val limit: Int = 3
            fun charge(): Int {
                val local = 1
            }
            companion object {
                fun create() = Gateway()
            }
        }
        fun String.masked() = this
        """,
        "Gateway:1-9 Gateway.limit:2-2 Gateway.charge:3-5 Gateway.create:7-7 String.masked:10-10",
    ),
    "pay.c": (
        """\
        #define LIMIT 3
        typedef struct card { int n; } card;
        static struct card **charge(struct card *c)
        {
            int local = 1;
        }
        """,
        "LIMIT:1-1 card:2-2 charge:3-6",
    ),
    "pay.cpp": (
        """\
        namespace pay {
        class Gateway { ~Gateway() {} };
        template <typename T>
        const T &Gateway::charge(T t) {}
        }
        """,
        "pay.Gateway:2-2 pay.Gateway.~Gateway:2-2 pay.Gateway.charge:3-4",
    ),
    "Pay.cs": (
        """\
        namespace Shop.Pay {
            class Gateway {
                int Limit { get; }
                [Obsolete]
                async Task<int> Charge() { var local = 1; }
            }
        }
        """,
        "Shop.Pay.Gateway:2-6 Shop.Pay.Gateway.Limit:3-3 Shop.Pay.Gateway.Charge:4-5",
    ),
    "pay.rb": (
        """\
        module Pay
          class Gateway
            LIMIT = 3
            def charge!
              local = 1
            end
            def self.open?; end
          end
        end
        """,
        "Pay:1-9 Pay.Gateway:2-8 Pay.Gateway.LIMIT:3-3 Pay.Gateway.charge!:4-6 "
        "Pay.Gateway.open?:7-7",
    ),
    "pay.php": (
        """\
        <?php
        class Gateway {
            const LIMIT = 3;
            public function charge($card) {}
        }
        function refund() {}
        """,
        "Gateway:2-5 Gateway.LIMIT:3-3 Gateway.charge:4-4 refund:6-6",
    ),
    "Pay.swift": ("struct Gateway {\n  func charge() {}\n}", "Gateway:1-3 Gateway.charge:2-2"),
    "Pay.scala": ("object Gateway {\n  def charge() = 1\n}", "Gateway:1-3 Gateway.charge:2-2"),
    "pay.sh": ("charge() {\n  true\n}", "charge:1-3"),
    "pay.lua": ("function Gateway:charge()\nend", "Gateway.charge:1-2"),
    "notes.txt": ("def charge(): ...", ""),
}


def symbols(path):
    return symbols_of(SourceText(path, dedent(SAMPLES[path][0])))


@pytest.mark.parametrize("path", SAMPLES)
def test_definitions(path):
    assert " ".join(f"{s.name}:{s.start}-{s.end}" for s in symbols(path)) == SAMPLES[path][1]


@pytest.mark.parametrize("name", ["charge!", "Gateway#charge!", "Pay::Gateway.charge!"])
def test_a_name_may_be_shortened_and_spelled_as_its_language_does(name):
    assert [s.name for s in named(symbols("pay.rb"), name)] == ["Pay.Gateway.charge!"]
