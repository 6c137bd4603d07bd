"""The functions behind the names that `cigar_core` offers. The command line uses them too."""
