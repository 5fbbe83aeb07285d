;;; waypost.el --- Waypost through Eglot  -*- lexical-binding: t -*-

;; Eglot runs one server for each buffer.  To keep your main one, put both behind `rass'
;; (the Python package rassumfrassum).  Repeat the entry for each of your languages.

(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs
               '((python-mode python-ts-mode) . ("rass" "--" "pylsp" "--" "waypost" "lsp")))
  ;; Where there is no main server, as for cards, Waypost runs alone.
  (add-to-list 'eglot-server-programs
               '((markdown-mode text-mode) . ("waypost" "lsp"))))
