; The header, the reset and the frame interrupt of the test ROM.

.import _main
.importzp sp
.export __STARTUP__ : absolute = 1     ; in place of the library's start-up code

.segment "HEADER"
    .byte "NES", $1a, 1, 0      ; one program bank, no character bank, mapper 0

.segment "CODE"
reset:
    sei
    cld
    ldx #$ff
    txs
    lda #0
    tax
:   sta $00, x
    sta $0300, x
    inx
    bne :-
    sta sp
    lda #$08                    ; C's stack grows down from the end of RAM
    sta sp + 1
:   bit $2002                   ; the picture unit needs two frames to warm up
    bpl :-
:   bit $2002
    bpl :-
    lda #$80
    sta $2000
    jmp _main

frame:
    inc $b1
ignore:
    rti

.segment "VECTORS"
    .word frame, reset, ignore
