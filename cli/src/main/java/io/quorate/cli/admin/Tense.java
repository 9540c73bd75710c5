package io.quorate.cli.admin;

/** Whether a command tells of a plan, or of what it did. */
enum Tense {
    PLANNED,
    DONE;

    /** Begins a sentence, such as "Would create " or "Created ". */
    String of(String verb, String pastTense) {
        return this == PLANNED ? "Would " + verb + " " : pastTense + " ";
    }
}
