//! Tableside: speak to a character and get a ranked menu of what you meant.
