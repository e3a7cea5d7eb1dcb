Attribute VB_Name = "Cellcite"
' Needs xlwings: tick it under Tools > References, or import its module xlwings.bas too.
Option Explicit

Public Sub CellciteAsk()
    Dim question As String
    question = InputBox("Ask about the active sheet:", "Cellcite")
    If Len(Trim$(question)) = 0 Then Exit Sub
    RunPython "from cellcite.addin.excel.macros import ask; ask('" & InHex(question) & "')"
End Sub

Public Sub CellciteClear()
    RunPython "from cellcite.addin.excel.macros import clear; clear()"
End Sub

' Windows only. Gives the answer beside its sources, or #N/A beside the cause.
Public Function CELLCITE_ASK(question As String, data As Range) As Variant
#If Mac Then
    CELLCITE_ASK = Array(CVErr(xlErrNA), "On macOS, use CELLCITE.ASK of the task pane.")
#Else
    Dim result As Variant
    On Error GoTo failed
    ' The Function Wizard would ask again at every keystroke.
    If Not Application.CommandBars("Standard").Controls(1).Enabled Then Exit Function
    result = XLPy.CallUDF("cellcite.addin.excel.udf", "cellcite_ask", Array(question, data), ThisWorkbook, Application.Caller)
    If result(LBound(result, 1), LBound(result, 2)) = "#N/A" Then
        result(LBound(result, 1), LBound(result, 2)) = CVErr(xlErrNA)
    End If
    CELLCITE_ASK = result
    Exit Function
failed:
    CELLCITE_ASK = Array(CVErr(xlErrValue), Left$(Err.Description, 255))
#End If
End Function

' RunPython puts its argument in Python source and then in a shell command, where only digits are safe.
Private Function InHex(text As String) As String
    Dim position As Long
    For position = 1 To Len(text)
        InHex = InHex & Right$("000" & Hex$(AscW(Mid$(text, position, 1)) And &HFFFF&), 4)
    Next position
End Function
