"""From located text to what describes a record: sentences, language, date, summary, topics."""
