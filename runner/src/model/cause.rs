//! Why a solution was rejected, and the language that it is written in. Together they pick the advice.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    // It does not compile.
    Syntax,
    OutsideCrate,
    IncludedFile,
    SourceEncoding,

    // Its output is wrong.
    Mismatch,
    NoOutput,
    EmptyAnswer,
    Decimals,
    NegativeZero,
    LetterCase,
    OtherOrder,
    Wrapped,
    Prompt,
    LookAlike,
    OutputEncoding,
    AnswerEncoding,
    AnswerComma,
    AnswerLineEnds,
    NoOutputFile,
    StrayOutputFile,
    Checker,

    // Its output is laid out wrongly.
    NoFinalNewline,
    ExactNewline,
    Layout,

    // It passed a limit.
    Busy,
    NearMiss,
    DebugPrints,
    Idle,
    PartlyIdle,
    Deadlock,
    Memory,
    HeapLayout,
    Flood,
    Stack,
    ThreadStack,
    RecursionLimit,

    // It crashed.
    Overflow,
    BelowZero,
    NegativeIndex,
    Index,
    DivideByZero,
    NotANumber,
    NumberTooLarge,
    InputEnded,
    MissingValue,
    MissingFile,
    InputInFile,
    Assertion,
    BadAddress,
    MissingReturn,
    Undefined,
    MissingModule,
    Panic,
    ExitCode,

    // It passes here, and may fail on the judge.
    FragileReader,
    SingleRead,
    ReservedMemory,
    SmallStack,
    Unsteady,
    CarriedState,

    // Nobody is to blame.
    NoAnswer,
    UnjudgedNotes,
}

/// The languages that the runner knows the ways of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lang {
    Rust,
    C,
    Cpp,
    Python,
    Java,
    Pascal,
    Other,
}

impl Lang {
    pub const KNOWN: [Lang; 6] = [Lang::Rust, Lang::C, Lang::Cpp, Lang::Python, Lang::Java, Lang::Pascal];

    /// The name of its table in the settings.
    pub fn key(self) -> &'static str {
        match self {
            Lang::Rust => "rust",
            Lang::C => "c",
            Lang::Cpp => "cpp",
            Lang::Python => "python",
            Lang::Java => "java",
            Lang::Pascal => "pascal",
            Lang::Other => "other",
        }
    }

    pub fn named(key: &str) -> Lang {
        Lang::KNOWN.into_iter().find(|lang| lang.key() == key).unwrap_or(Lang::Other)
    }

    pub fn is_c_family(self) -> bool {
        matches!(self, Lang::C | Lang::Cpp)
    }
}
